// Tells the reader if the page's scripts cannot run. It is ES5, so that it runs where they do not.
addEventListener("load", function () {
  var started = document.documentElement.hasAttribute("data-started");
  var recent = Element.prototype.toggleAttribute && Array.prototype.flat && window.AbortController;
  var lacksDialog = document.querySelector("dialog") && !window.HTMLDialogElement;
  if (!started || !recent || lacksDialog) document.getElementById("too-old").removeAttribute("hidden");
});
