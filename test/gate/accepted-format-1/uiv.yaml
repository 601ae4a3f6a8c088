source: { static: source }
target: { static: target }
routes: [/, /prices.html]
viewports: [800x600]
checks: { a11y: false, links: false }
report: [json]
