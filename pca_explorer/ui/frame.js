// A change of settings rewrites the address. Only a change of page should be a step for Back.
if (!window.pcaHistory) {
  window.pcaHistory = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const samePage = new URL(address, location).pathname === location.pathname;
    (samePage ? history.replaceState.bind(history) : window.pcaHistory)(state, title, address);
  };
}

// An error, or the answer about new rows, comes at the top, wherever the user's click was.
if (news && news !== window.pcaNews) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
window.pcaNews = news;
