import { Layout } from './components/layout.js';

const page = JSON.parse(document.getElementById('page-data').textContent);
const { Page } = await import(`./pages/${page.view}.js`);

document.getElementById('app').replaceChildren(Layout(page, Page(page.data)));
