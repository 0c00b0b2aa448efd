name: benchgate
description: Compare a project's Divan benchmarks with its base, and fail if one got slower

inputs:
  args:
    description: More arguments for `benchgate compare`, split at white space
    default: ""
  base:
    description: The revision to compare with. By default, the base of the pull request, the merge group or the push
    default: ""
  partition:
    description: K/N to measure the K-th of N parts, or `merge` to give the verdict on all the parts of this run
    default: ""
  working-directory:
    description: The folder to run in
    default: .
  artifact:
    description: The name of the artifact that holds report.html, summary.md and results.json
    default: benchgate

outputs:
  exit-code:
    description: 0 passed, 1 failed, 2 could not judge, 3 undecided
    value: ${{ steps.compare.outputs.exit-code || steps.merge.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: locate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARTIFACT: ${{ inputs.artifact }}
        PARTITION: ${{ inputs.partition }}
      run: '"$GITHUB_ACTION_PATH/action/run" locate'
    - uses: actions/cache/restore@v6
      id: tool
      with:
        path: ${{ runner.temp }}/benchgate/tool
        key: benchgate-tool-${{ steps.locate.outputs.image }}-${{ steps.locate.outputs.tool }}
    - if: steps.tool.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/run" install'
    - if: steps.tool.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/benchgate/tool
        key: ${{ steps.tool.outputs.cache-primary-key }}
    - uses: actions/cache/restore@v6
      id: builds
      if: inputs.partition != 'merge'
      with:
        path: ${{ steps.locate.outputs.builds }}
        key: benchgate-${{ inputs.artifact }}-${{ steps.locate.outputs.image }}-${{ steps.locate.outputs.dependencies }}
        restore-keys: benchgate-${{ inputs.artifact }}-${{ steps.locate.outputs.image }}-
    - id: compare
      if: inputs.partition != 'merge'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
        PARTITION: ${{ inputs.partition }}
        EVENT_BASE: ${{ github.event_name == 'push' && github.event.before || github.event.merge_group.base_sha }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: '"$GITHUB_ACTION_PATH/action/run" compare'
    - if: ${{ !cancelled() && steps.compare.outputs.judged == 'true' && steps.builds.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.locate.outputs.builds }}
        key: ${{ steps.builds.outputs.cache-primary-key }}
    - if: inputs.partition == 'merge'
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ inputs.artifact }}-part-*
        path: ${{ runner.temp }}/benchgate/parts
    - id: merge
      if: inputs.partition == 'merge'
      shell: bash
      env:
        PARTITION: merge
      run: '"$GITHUB_ACTION_PATH/action/run" merge'
    - if: ${{ !cancelled() && (steps.compare.outputs.exit-code || steps.merge.outputs.exit-code) }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.locate.outputs.artifact }}
        path: ${{ runner.temp }}/benchgate/report
        # A job that is run again replaces its earlier result.
        overwrite: true
