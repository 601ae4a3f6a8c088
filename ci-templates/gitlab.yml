# Finds the routes once, checks them on several machines, and merges the results into one verdict.
.uiv:
  stage: test
  image: node:22-bookworm
  interruptible: true
  before_script:
    - __INSTALL__

uiv-routes:
  extends: .uiv
  needs: []
  script:
    - __UIV__ doctor --install chromium
    - __UIV__ routes --out uiv-routes.yaml
  artifacts:
    paths: [uiv-routes.yaml]
    expire_in: 14 days

uiv-shard:
  extends: .uiv
  needs: [uiv-routes]
  parallel: 3 # Raise it to add machines.
  script:
    - __UIV__ doctor --install chromium
    # Exit codes 1 and 3 are verdicts, which the next job reports.
    - |
      code=0
      __UIV__ run --routes uiv-routes.yaml --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "uiv-shards/$CI_NODE_INDEX" || code=$?
      case $code in 0 | 1 | 3) ;; *) exit $code ;; esac
  artifacts:
    when: always
    paths: [uiv-shards/]
    expire_in: 1 day

uiv-report:
  extends: .uiv
  needs: [uiv-shard]
  when: always
  script:
    - __UIV__ report uiv-shards --out .uiv
  artifacts:
    when: always
    paths: [.uiv/]
    reports:
      junit: .uiv/junit.xml
    expire_in: 14 days

# Publishes the default branch's report, with all that it links to but the apps' logs. Remove this job if Pages serves something else.
pages:
  stage: deploy
  image: node:22-bookworm
  needs: [uiv-report]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: always
  script:
    - rm -rf public
    - mkdir public
    - cp .uiv/report.html public/index.html
    - for part in report.json screenshots traces lighthouse; do if [ -e .uiv/$part ]; then cp -r .uiv/$part public/; fi; done
  artifacts:
    paths: [public/]
    expire_in: 30 days
