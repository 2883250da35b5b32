// <copy-button for="ID" done="Copied"><button>Copy</button></copy-button> copies the text of an element.

class CopyButton extends HTMLElement {
  connectedCallback() {
    this.querySelector("button").onclick = async ({ currentTarget: button }) => {
      const source = document.getElementById(this.getAttribute("for"));
      getSelection().selectAllChildren(source);
      // A page that is not served over HTTPS has no clipboard API.
      if (navigator.clipboard) await navigator.clipboard.writeText(source.textContent);
      else document.execCommand("copy");
      button.textContent = this.getAttribute("done");
    };
  }
}

customElements.define("copy-button", CopyButton);
