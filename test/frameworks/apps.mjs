// A minimal app for each framework. Each has a home page that links to /about.
// `needs` is a command that succeeds where the framework's language and tools are installed.

const BODY = (title) =>
  `<main><h1>${title}</h1><p>A page of the minimal app.</p><a href="/about">About</a></main>`;
const HEAD =
  '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Minimal</title>';
const page = (body, head = '') =>
  `<!doctype html><html lang="en"><head>${HEAD}${head}</head><body>${body}</body></html>`;
const component = (title) => `export default function Page() {\n  return ${BODY(title)};\n}\n`;
const TITLE_BY_PATH = "location.pathname === '/about' ? 'About' : 'Home'";

const npm = (script, dependencies, files, manifest = { type: 'module' }) => ({
  setUp: 'npm install --no-audit --no-fund',
  files: { 'package.json': { private: true, ...manifest, scripts: script, dependencies }, ...files },
});
const REACT = { react: '18', 'react-dom': '18' };

export const APPS = {
  next: npm(
    { dev: 'next dev' },
    { next: '16', react: '19', 'react-dom': '19' },
    {
      'app/layout.js': `export const metadata = { title: 'Minimal' };
export default function Layout({ children }) {\n  return <html lang="en"><body>{children}</body></html>;\n}\n`,
      'app/page.js': component('Home'),
      'app/about/page.js': component('About'),
    },
  ),
  nuxt: npm(
    { dev: 'nuxt dev' },
    { nuxt: '~3.19' },
    {
      'nuxt.config.js':
        "export default { app: { head: { title: 'Minimal' } }, devtools: { enabled: false } };",
      'pages/index.vue': `<template>${BODY('Home')}</template>`,
      'pages/about.vue': `<template>${BODY('About')}</template>`,
    },
  ),
  remix: npm(
    { dev: 'remix vite:dev' },
    {
      '@remix-run/dev': '2',
      '@remix-run/node': '2',
      '@remix-run/react': '2',
      isbot: '4',
      vite: '6',
      ...REACT,
    },
    {
      'vite.config.js': `import { vitePlugin } from '@remix-run/dev';\nexport default { plugins: [vitePlugin()] };`,
      'app/root.jsx': `import { Outlet, Scripts } from '@remix-run/react';
export default () => <html lang="en"><head><title>Minimal</title></head><body><Outlet /><Scripts /></body></html>;`,
      'app/routes/_index.jsx': component('Home'),
      'app/routes/about.jsx': component('About'),
    },
  ),
  gatsby: {
    ...npm(
      { develop: 'gatsby develop', start: 'gatsby develop' },
      { gatsby: '5', ...REACT },
      Object.fromEntries(
        Object.entries({ index: 'Home', about: 'About' }).map(([file, title]) => [
          `src/pages/${file}.js`,
          `import React from 'react';\nexport const Head = () => <title>Minimal</title>;\n${component(title)}`,
        ]),
      ),
      {},
    ),
    // Its image library would download a binary, which these pages do not need.
    setUp: 'npm install --no-audit --no-fund --ignore-scripts',
  },
  astro: npm(
    { dev: 'astro dev' },
    { astro: '5' },
    { 'src/pages/index.astro': page(BODY('Home')), 'src/pages/about.astro': page(BODY('About')) },
  ),
  sveltekit: npm(
    { dev: 'vite dev' },
    { '@sveltejs/kit': '2', '@sveltejs/vite-plugin-svelte': '6', svelte: '5', vite: '7' },
    {
      'svelte.config.js': 'export default {};',
      'vite.config.js': `import { sveltekit } from '@sveltejs/kit/vite';\nexport default { plugins: [sveltekit()] };`,
      'src/app.html': page('<div>%sveltekit.body%</div>', '%sveltekit.head%'),
      'src/routes/+page.svelte': BODY('Home'),
      'src/routes/about/+page.svelte': BODY('About'),
    },
  ),
  angular: npm(
    { start: 'ng serve' },
    {
      ...Object.fromEntries(
        ['cli', 'build', 'core', 'common', 'compiler', 'compiler-cli', 'platform-browser'].map((name) => [
          `@angular/${name}`,
          '20',
        ]),
      ),
      rxjs: '7',
      tslib: '2',
      typescript: '~5.9',
    },
    {
      'angular.json': {
        version: 1,
        projects: {
          minimal: {
            projectType: 'application',
            root: '',
            architect: {
              build: {
                builder: '@angular/build:application',
                options: {
                  browser: 'src/main.ts',
                  index: 'src/index.html',
                  tsConfig: 'tsconfig.json',
                  optimization: false,
                },
              },
              serve: { builder: '@angular/build:dev-server', options: { buildTarget: 'minimal:build' } },
            },
          },
        },
      },
      'tsconfig.json': {
        compilerOptions: {
          target: 'ES2022',
          module: 'preserve',
          experimentalDecorators: true,
          skipLibCheck: true,
        },
        files: ['src/main.ts'],
      },
      'src/index.html': page('<app-root></app-root>', '<base href="/">'),
      'src/main.ts': `import { Component, provideZonelessChangeDetection } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
@Component({ selector: 'app-root', template: '${BODY('{{ title }}')}' })
export class App {\n  title = ${TITLE_BY_PATH};\n}
bootstrapApplication(App, { providers: [provideZonelessChangeDetection()] });`,
    },
  ),
  cra: npm(
    { start: 'react-scripts start' },
    { 'react-scripts': '5', ...REACT },
    {
      'public/index.html': page('<div id="root"></div>'),
      'src/index.js': `import { createRoot } from 'react-dom/client';
createRoot(document.getElementById('root')).render(${BODY(`{window.${TITLE_BY_PATH}}`)});`,
    },
    { browserslist: ['last 1 chrome version'] },
  ),
  vite: npm(
    { dev: 'vite' },
    { vite: '8' },
    {
      'index.html': page('<div id="root"></div><script type="module" src="/main.js"></script>'),
      'main.js': `document.getElementById('root').innerHTML = \`${BODY(`\${${TITLE_BY_PATH}}`)}\`;`,
    },
  ),
  express: npm(
    { start: 'node server.js' },
    { express: '5' },
    {
      'index.html': page(BODY('Home')),
      'about.html': page(BODY('About')),
      'server.js': `import express from 'express';
const app = express();
app.get('/', (request, response) => response.sendFile(\`\${import.meta.dirname}/index.html\`));
app.get('/about', (request, response) => response.sendFile(\`\${import.meta.dirname}/about.html\`));
app.listen(process.env.PORT, process.env.HOST);`,
    },
  ),
  django: {
    needs: 'python3 -c "import django"',
    setUp: 'python3 -m django startproject minimal . && python3 manage.py migrate',
    // The starter has its admin and no template of its own.
    routes: ['/', '/admin/login'],
  },
  flask: {
    needs: 'python3 -c "import flask"',
    files: {
      'templates/page.html': page(BODY('{{ title }}')),
      'app.py': `from flask import Flask, render_template
app = Flask(__name__)
@app.get("/")
def home():\n    return render_template("page.html", title="Home")
@app.get("/about")
def about():\n    return render_template("page.html", title="About")
`,
    },
  },
  spring: {
    needs: 'mvn --version',
    setUp: 'mvn --batch-mode compile',
    files: {
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion><artifactId>minimal</artifactId>
<parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId><version>3.5.0</version></parent>
<dependencies><dependency><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-web</artifactId></dependency></dependencies>
</project>`,
      'src/main/resources/static/index.html': page(BODY('Home').replace('/about', '/about.html')),
      'src/main/resources/static/about.html': page(BODY('About').replace('/about', '/about.html')),
      'src/main/java/minimal/App.java': `package minimal;
@org.springframework.boot.autoconfigure.SpringBootApplication
public class App {
  public static void main(String[] args) { org.springframework.boot.SpringApplication.run(App.class, args); }
}`,
    },
    routes: ['/', '/about.html'],
  },
  rails: {
    needs: 'rails --version',
    setUp: 'bundle install --local',
    files: {
      Gemfile: "gem 'railties'\ngem 'puma'\n",
      'bin/rails':
        "APP_PATH = File.expand_path('../config/application', __dir__)\nrequire 'rails/commands'\n",
      'config.ru': "require_relative 'config/application'\nrun Rails.application.initialize!\n",
      'config/application.rb': `require 'rails'\nrequire 'action_controller/railtie'
module Minimal\n  class Application < Rails::Application\n    config.eager_load = false\n  end\nend\n`,
      'config/routes.rb':
        "Rails.application.routes.draw do\n  root 'pages#home'\n  get 'about', to: 'pages#about'\nend\n",
      'app/controllers/pages_controller.rb': 'class PagesController < ActionController::Base\nend\n',
      'app/views/pages/home.erb': page(BODY('Home')),
      'app/views/pages/about.erb': page(BODY('About')),
    },
  },
  laravel: {
    // Debian's php-laravel-framework, which needs no Composer.
    needs: `php -r "require 'Illuminate/autoload.php';"`,
    files: {
      artisan: `<?php
$app = require __DIR__.'/bootstrap/app.php';
exit($app->make(Illuminate\\Foundation\\Console\\Kernel::class)->handle(new Symfony\\Component\\Console\\Input\\ArgvInput, new Symfony\\Component\\Console\\Output\\ConsoleOutput));`,
      'server.php': `<?php
$app = require __DIR__.'/bootstrap/app.php';
$kernel = $app->make(Illuminate\\Foundation\\Http\\Kernel::class);
$app['router']->get('/', fn () => '${page(BODY('Home'))}');
$app['router']->get('/about', fn () => '${page(BODY('About'))}');
$kernel->handle(Illuminate\\Http\\Request::capture())->send();`,
      'bootstrap/app.php': `<?php
require 'Illuminate/autoload.php';
$app = new Illuminate\\Foundation\\Application(dirname(__DIR__));
$app->singleton(Illuminate\\Contracts\\Debug\\ExceptionHandler::class, Illuminate\\Foundation\\Exceptions\\Handler::class);
return $app;`,
      'config/app.php': `<?php
return ['env' => 'local', 'providers' => [
  Illuminate\\Cache\\CacheServiceProvider::class,
  Illuminate\\Filesystem\\FilesystemServiceProvider::class,
  Illuminate\\View\\ViewServiceProvider::class,
  Minimal::class,
]];`.replace(
        'return',
        'class Minimal extends Illuminate\\Support\\ServiceProvider {\n  function boot() { $this->commands(Illuminate\\Foundation\\Console\\ServeCommand::class); }\n}\nreturn',
      ),
      'config/cache.php':
        "<?php\nreturn ['default' => 'array', 'stores' => ['array' => ['driver' => 'array']]];",
      'config/view.php': "<?php\nreturn ['paths' => [], 'compiled' => sys_get_temp_dir()];",
      'bootstrap/cache/.gitignore': '*\n!.gitignore\n',
      'public/robots.txt': '',
    },
  },
  go: {
    needs: 'go version',
    files: {
      'go.mod': 'module minimal\n\ngo 1.19\n',
      'main.go': `package main

import (\n\t"net/http"\n\t"os"\n)

func main() {
\thttp.HandleFunc("/about", func(w http.ResponseWriter, r *http.Request) { w.Write([]byte(\`${page(BODY('About'))}\`)) })
\thttp.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { w.Write([]byte(\`${page(BODY('Home'))}\`)) })
\thttp.ListenAndServe(os.Getenv("HOST")+":"+os.Getenv("PORT"), nil)
}
`,
    },
  },
};
