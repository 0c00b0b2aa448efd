name: benchgate
description: Compare a project's Divan benchmarks with its base, and fail if one got slower

inputs:
  args:
    description: More arguments for `benchgate compare`, split at white space
    default: ""
  base:
    description: The revision to compare with. By default, the base of the pull request or the push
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
    value: ${{ steps.compare.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: locate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/run" locate'
    - uses: actions/cache/restore@v6
      id: tool
      with:
        path: ${{ runner.temp }}/benchgate/tool
        key: benchgate-tool-${{ runner.os }}-${{ runner.arch }}-${{ steps.locate.outputs.tool }}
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
      with:
        path: ${{ steps.locate.outputs.builds }}
        key: benchgate-${{ inputs.artifact }}-${{ runner.os }}-${{ runner.arch }}-${{ steps.locate.outputs.dependencies }}
        restore-keys: benchgate-${{ inputs.artifact }}-${{ runner.os }}-${{ runner.arch }}-
    - id: compare
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
        PUSHED_ONTO: ${{ github.event_name == 'push' && github.event.before || '' }}
      run: '"$GITHUB_ACTION_PATH/action/run" compare'
    - if: ${{ !cancelled() && steps.compare.outputs.judged == 'true' && steps.builds.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.locate.outputs.builds }}
        key: ${{ steps.builds.outputs.cache-primary-key }}
    - if: ${{ !cancelled() && steps.compare.outputs.judged == 'true' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/benchgate/report
