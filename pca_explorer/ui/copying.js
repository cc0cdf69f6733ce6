// The copy event carries HTML beside plain text, and unlike navigator.clipboard needs no HTTPS.
export default function ({ data, parentElement }) {
  const button = parentElement.querySelector("button");
  button.textContent = data.label;
  button.onclick = () => {
    const fill = (event) => {
      event.clipboardData.setData("text/html", data.html);
      event.clipboardData.setData("text/plain", data.text);
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    window.addEventListener("copy", fill, true);
    const copied = document.execCommand("copy");
    window.removeEventListener("copy", fill, true);
    button.style.minWidth = `${button.offsetWidth}px`;
    button.textContent = copied ? "Copied: now paste it" : "The browser refused";
    setTimeout(() => (button.textContent = data.label), 2000);
  };
}
