# Copy this into .github/workflows/. It expects lodbench in tools/lodbench, as a submodule or a copy, and a committed
# baseline, made on any machine with: tools/lodbench/scripts/run --quick --out DIR && cp DIR/result.json lod-baseline.json
# To accept new figures, commit the result of: tools/lodbench/scripts/run check lod-baseline.json --update
name: LOD
on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  lod:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
          fetch-depth: 0

      # Figures depend on the versions of meshoptimizer and Mesa, and this runner's may not be the baseline's. So the
      # commit that last changed the baseline is measured again here, with the baseline's settings.
      - name: Measure the accepted commit on this runner
        run: |
          cp lod-baseline.json "$RUNNER_TEMP/lod-baseline.json"
          current=$(git rev-parse HEAD)
          trap 'git checkout --quiet --recurse-submodules "$current"' EXIT
          git checkout --quiet --recurse-submodules "$(git log -1 --format=%H -- lod-baseline.json)"
          tools/lodbench/scripts/run check "$RUNNER_TEMP/lod-baseline.json" --update --out lod/baseline

      - name: Triangles, memory and image quality are no worse than the baseline's
        run: >-
          tools/lodbench/scripts/run check lod/baseline --out lod/check
          --markdown "$GITHUB_STEP_SUMMARY" --junit lod-check.xml

      # Add --model FILE to judge your own content.
      - name: CLOD is at most 10% slower than DLOD at equal image quality
        if: ${{ !cancelled() }}
        run: >-
          tools/lodbench/scripts/run compare clod dlod --size 640x360 --frames 200 --laps 3 --max-slowdown 10
          --out lod/compare --markdown "$GITHUB_STEP_SUMMARY" --junit lod-compare.xml
          --benchmark-json lod-benchmark.json

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: lod-results
          path: |
            lod/
            lod-*.xml
            lod-benchmark.json
