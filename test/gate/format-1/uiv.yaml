target: ${APP_URL:-http://localhost:3000}
baseline: ./baselines
routes: [/, /changed]
viewports: [120x80]
report: [json]
