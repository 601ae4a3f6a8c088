module.exports = {
  content: ['./pages/*.html'],
  darkMode: 'class',
  theme: { container: { center: true, padding: '1rem' } },
};
