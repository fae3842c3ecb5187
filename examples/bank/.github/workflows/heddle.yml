name: heddle
on: [push, pull_request]

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      # Set the repository variable HEDDLE_DEB_URL to where you keep what heddle's `./dev package` made.
      - name: Install
        env:
          HEDDLE_DEB_URL: ${{ vars.HEDDLE_DEB_URL }}
        run: |
          apt-get update
          apt-get install -y ca-certificates cmake curl g++ git libgtest-dev make
          curl -fsSL "$HEDDLE_DEB_URL" -o /tmp/heddle.deb
          apt-get install -y /tmp/heddle.deb
      - name: Build
        run: cmake -B build && cmake --build build
      - name: Check
        run: ctest --test-dir build --output-on-failure -L heddle
      - name: Show the findings in the pull request
        if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: build/heddle/results/heddle.account_test/report.sarif
      - name: Keep report.html and the witnesses
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: heddle
          path: build/heddle/results
