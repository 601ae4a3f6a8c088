target: ${APP_URL:-http://localhost:3000}
baseline: ./baselines
routes: [/, /changed, /menu]
viewports: [800x120]
report: [json]
