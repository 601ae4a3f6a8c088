// Brings the server's pages to life: stock, the cart's buttons, the checkout form and the rewards.

async function api(method, path, body) {
  const request = body ? { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) } : {};
  const response = await fetch(path, { method, ...request });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function setText(id, text) {
  document.getElementById(id).textContent = text;
}

function onSubmit(id, submit) {
  const form = document.getElementById(id);
  form?.addEventListener('submit', (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(form)), form).catch((error) => setText('message', error.message));
  });
}

const stockLine = document.getElementById('stock');
if (stockLine) {
  api('GET', `/api/products/${stockLine.dataset.product}/stock`).then(
    ({ stock }) => setText('stock', `${stock} ready to ship`),
    () => setText('stock', 'Stock unknown'),
  );
}

onSubmit('buy', async ({ quantity }, form) => {
  const cart = await api('POST', '/api/cart', {
    productId: Number(form.dataset.product),
    quantity: Number(quantity),
  });
  setText('cart-link', `Cart (${cart.count})`);
  setText('message', 'Added to your cart.');
});

onSubmit('checkout', async (fields) => {
  await api('POST', '/api/orders', fields);
  location.assign('/checkout/done');
});

for (const button of document.querySelectorAll('[data-remove]')) {
  button.addEventListener('click', () => {
    void api('DELETE', `/api/cart/${button.dataset.remove}`).then(() => location.reload());
  });
}

for (const button of document.querySelectorAll('[data-toggle]')) {
  button.addEventListener('click', () => {
    const list = document.querySelector(button.dataset.toggle);
    list.hidden = !list.hidden;
    button.setAttribute('aria-expanded', String(!list.hidden));
  });
}
