export async function api(method, path, body) {
  const request = body ? { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) } : {};
  const response = await fetch(path, { method, ...request });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
