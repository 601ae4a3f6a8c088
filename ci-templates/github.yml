# Finds the routes once, checks them on several machines, and merges the results into one verdict.
name: uiv

on:
  pull_request:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: uiv-${{ github.ref }}
  cancel-in-progress: true

jobs:
  routes:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: __INSTALL__
      - run: __UIV__ doctor --install chromium
      - run: __UIV__ routes --out uiv-routes.yaml
      - uses: actions/upload-artifact@v4
        with:
          name: uiv-routes
          path: uiv-routes.yaml
          overwrite: true
          retention-days: 14

  shard:
    needs: routes
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3] # Add a number to add a machine.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: __INSTALL__
      - run: __UIV__ doctor --install chromium
      - uses: actions/download-artifact@v4
        with:
          name: uiv-routes
      - name: Check this shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # Exit codes 1 and 3 are verdicts, which the next job reports.
        run: |
          code=0
          __UIV__ run --routes uiv-routes.yaml --shard "$SHARD" --out uiv-shard || code=$?
          case $code in 0 | 1 | 3) ;; *) exit $code ;; esac
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: uiv-shard-${{ matrix.shard }}
          path: uiv-shard
          overwrite: true
          retention-days: 1

  report:
    needs: shard
    # A job that is skipped counts as passed, so this one runs and fails when a shard is missing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: __INSTALL__
      - uses: actions/download-artifact@v4
        with:
          pattern: uiv-shard-*
          path: uiv-shards
      # It writes the annotations and the step summary too.
      - name: Merge the shards
        run: __UIV__ report uiv-shards --out .uiv
      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: uiv-reports
          path: |
            .uiv/report.*
            .uiv/junit.xml
            .uiv/ui-findings.json
          include-hidden-files: true
          overwrite: true
          retention-days: 30
      - name: Keep the whole run, with its screenshots
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: uiv-run
          path: .uiv
          include-hidden-files: true
          overwrite: true
          retention-days: 14
      - name: Comment on the pull request
        # A fork's token cannot write.
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository && hashFiles('.uiv/report.md') != '' }}
        continue-on-error: true
        uses: actions/github-script@v7
        with:
          script: |
            const mark = '<!-- uiv -->';
            const body = `${mark}\n${require('fs').readFileSync('.uiv/report.md', 'utf8')}`.slice(0, 65536);
            const issue = { ...context.repo, issue_number: context.issue.number };
            const comments = await github.paginate(github.rest.issues.listComments, issue);
            const last = comments.find((comment) => comment.user.type === 'Bot' && comment.body.startsWith(mark));
            if (last) await github.rest.issues.updateComment({ ...context.repo, comment_id: last.id, body });
            else await github.rest.issues.createComment({ ...issue, body });
