// Runs in index.html. With no fragment the page shows the directives, and otherwise the viewer.
const report = JSON.parse(document.getElementById('report').textContent);
for (const mutant of Object.values(report.files).flatMap(({ mutants }) => mutants)) {
  if (mutant.gap) mutant.description = `${mutant.gap.class}: ${mutant.gap.directive}`;
}

const [directives, browser] = ['main', 'aside'].map((name) => document.querySelector(name));
let viewer;

// A viewer that is in the page takes over the fragment, so there is one only while it shows.
function route() {
  browser.hidden = !/^#(?:mutant|test)/.test(location.hash);
  directives.hidden = !browser.hidden;
  if (browser.hidden) {
    viewer?.remove();
    viewer = undefined;
  } else if (!viewer) {
    viewer = Object.assign(document.createElement('mutation-test-report-app'), { report });
    viewer.addEventListener('theme-changed', ({ detail }) => {
      document.documentElement.style.colorScheme = detail.theme;
    });
    browser.append(viewer);
    scrollTo(0, 0);
  }
}

addEventListener('popstate', route);
route();
