// Runs in index.html. With no fragment the page shows the directives, and otherwise the viewer.
const report = JSON.parse(document.getElementById('report').textContent);
for (const mutant of Object.values(report.files).flatMap(({ mutants }) => mutants)) {
  if (mutant.gap) mutant.description = `${mutant.gap.class}: ${mutant.gap.directive}`;
}

const viewer = document.querySelector('mutation-test-report-app');
viewer.report = report;
viewer.addEventListener('theme-changed', ({ detail }) => {
  document.documentElement.style.colorScheme = detail.theme;
});
// The viewer has made its route the fragment by the time it has drawn itself.
addEventListener('hashchange', () => viewer.scrollIntoView());
