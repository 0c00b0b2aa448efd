# Posts benchgate's summary on a pull request, from a fork too. Copy it to .github/workflows/.
# It never checks out or runs the pull request's code, and reads the artifact only as text.
name: Benchmark comment

on:
  workflow_run:
    workflows: [Benchmarks] # the name of the workflow that uses the action
    types: [completed]

permissions:
  actions: read
  pull-requests: write

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'skipped'
    runs-on: ubuntu-24.04
    steps:
      # There is no artifact if the job failed before benchgate ran.
      - uses: actions/download-artifact@v8
        continue-on-error: true
        with:
          name: benchgate
          path: ${{ runner.temp }}/benchgate
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          COMMIT: ${{ github.event.workflow_run.head_sha }}
        # The pull request is found by its commit, since a number in the artifact could be forged.
        # Our comment is found by its first line, since other workflows comment under the same name.
        # GitHub takes comments of up to 65,536 characters.
        run: |
          number=$(gh pr list --search "$COMMIT" --json number,headRefOid \
            --jq 'map(select(.headRefOid == env.COMMIT))[0].number // empty')
          [ -n "$number" ] || exit 0
          export MARK='<!-- benchgate -->'
          {
            echo "$MARK"
            head -c 60000 "$RUNNER_TEMP/benchgate/summary.md" ||
              echo "## benchgate gave no verdict: see the job's log"
            printf '\n\nFor commit %s.\n' "$COMMIT"
          } >"$RUNNER_TEMP/comment.md"
          ours=$(gh api --paginate "repos/$GH_REPO/issues/$number/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id')
          if [ -n "$ours" ]; then
            gh api --silent --method PATCH "repos/$GH_REPO/issues/comments/${ours##*$'\n'}" \
              --field "body=@$RUNNER_TEMP/comment.md"
          else
            gh pr comment "$number" --body-file "$RUNNER_TEMP/comment.md"
          fi
