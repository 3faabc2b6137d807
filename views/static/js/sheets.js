// Refuses a file over the limit before it is sent: a browser that is cut off in
// the middle of an upload shows its own error page, not the server's answer.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-max-bytes]")) return;
  target.setCustomValidity(target.files[0]?.size > Number(target.dataset.maxBytes) ? target.dataset.tooLarge : "");
  target.reportValidity();
});

// A column menu that has been answered is no longer at fault.
document.getElementById("columns")?.addEventListener("change", ({ target }) => target.removeAttribute("aria-invalid"));
