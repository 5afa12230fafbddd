() => {
  for (const details of document.querySelectorAll('details')) details.open = true;
  for (const question of document.querySelectorAll('.predict')) question.classList.add('predicted');
  return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}
