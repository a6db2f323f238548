// Runs inside the frame that shows a page of the published site (see site.js). It passes clicks on links to the
// workbench, and starts the page's own scripts.
//
// The frame inherits the workbench's Content-Security-Policy, which forbids inline scripts. The policy makes an
// exception for this script by its digest, and for `blob:` addresses, which only a running script can make.
const { path, hash } = document.currentScript?.dataset ?? {};

/** @param {string} fragment */
const scrollToFragment = (fragment) => location.replace(`about:srcdoc${fragment}`);

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("[data-site]") : null;
  if (!link || event.defaultPrevented) return;
  event.preventDefault();
  const target = link.getAttribute("data-site") ?? "";
  if (target.startsWith(`${path}#`)) scrollToFragment(target.slice(target.indexOf("#")));
  else parent.postMessage(target, "*");
});

addEventListener("load", () => {
  if (hash) scrollToFragment(hash);
  for (const { textContent } of document.querySelectorAll("script[type=waiting]")) {
    const src = URL.createObjectURL(new Blob([textContent ?? ""], { type: "text/javascript" }));
    document.body.append(Object.assign(document.createElement("script"), { type: "module", src }));
  }
});
