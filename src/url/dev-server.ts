/** The addresses at which development servers tell a page to reload. */
export const DEV_SERVER_URL =
  /\/(_next\/[\w-]*hmr|_nuxt\/($|\?|[\w-]*hmr)|sockjs-node|storybook-server-channel|ng-cli-ws|__webpack_hmr|rsbuild-hmr|_bun\/hmr|browser-sync\/|livereload|live_reload\/|__reload__\/|esbuild$)|^wss?:\/\/[^/]+\/(_next\/|_nuxt\/|\?token=[\w-]{12}$)/;
