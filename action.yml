name: crucible
description: Finds tests that stay green while the code is broken, in TypeScript, JavaScript, Python, Rust and Go
branding:
  icon: check-circle
  color: orange
inputs:
  paths:
    description: Files and folders to report on, one a line. By default, the whole repository.
  since:
    description: Report only what was introduced since this revision. The checkout must fetch the history.
  fail-on:
    description: The lowest severity that fails the step, `error` or `warning`.
    default: error
  coverage:
    description: Coverage reports, one a line.
  sarif:
    description: Also write a SARIF report to this file.
  gate:
    description: On a pull request, also run `crucible gate`. Set it to `false` to run only the audit.
    default: "true"
runs:
  using: composite
  steps:
    - name: Build crucible
      id: build
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund && node scripts/build.js
    - name: Audit
      shell: bash
      # Inputs reach the script as variables, never as its text.
      env:
        CRUCIBLE: ${{ github.action_path }}/bin/crucible.js
        PATHS: ${{ inputs.paths }}
        SINCE: ${{ inputs.since }}
        FAIL_ON: ${{ inputs.fail-on }}
        COVERAGE: ${{ inputs.coverage }}
        SARIF: ${{ inputs.sarif }}
      run: |
        args=("--fail-on=$FAIL_ON")
        if [ -n "$SINCE" ]; then args+=("--since=$SINCE"); fi
        while read -r file; do if [ -n "$file" ]; then args+=("--coverage=$file"); fi; done <<< "$COVERAGE"
        args+=(--)
        while read -r path; do if [ -n "$path" ]; then args+=("$path"); fi; done <<< "$PATHS"
        audit() { node "$CRUCIBLE" audit "$@" "${args[@]}"; }
        # Status 1 only repeats the verdict, which the last run gives.
        audit --format=markdown >> "$GITHUB_STEP_SUMMARY" || [ $? = 1 ]
        if [ -n "$SARIF" ]; then audit --format=sarif "--output=$SARIF" || [ $? = 1 ]; fi
        audit --format=github
    - name: Gate
      if: ${{ !cancelled() && steps.build.outcome == 'success' && inputs.gate == 'true' && github.event_name == 'pull_request' }}
      shell: bash
      env:
        CRUCIBLE: ${{ github.action_path }}/bin/crucible.js
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        # The gate needs the base branch and the commits since, which a default checkout lacks.
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" \
            "+refs/heads/$GITHUB_BASE_REF:refs/remotes/origin/$GITHUB_BASE_REF" || echo "The history could not be fetched."
        fi
        gate() { node "$CRUCIBLE" gate "--fail-on=$FAIL_ON" "$@"; }
        gate --format=markdown >> "$GITHUB_STEP_SUMMARY" || [ $? = 1 ]
        gate --format=github
