# Copy this into .github/workflows/. It expects lodbench in tools/lodbench, as a submodule or a copy, and your models
# in assets/.
name: Audit levels of detail
on:
  pull_request:
    paths: ["assets/**"]

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
          lfs: true

      # The whole folder, since a changed texture or buffer can break a model whose own file is unchanged.
      - name: No chain has a fault
        run: >-
          tools/lodbench/scripts/run audit assets --size 1920x1080 --out lod-audit
          --markdown "$GITHUB_STEP_SUMMARY" --junit lod-audit.xml

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: lod-audit
          path: |
            lod-audit/
            lod-audit.xml
