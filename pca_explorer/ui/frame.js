// An error, or the answer about new rows, comes at the top, wherever the user's click was.
if (news && news !== window.pcaNews) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
window.pcaNews = news;
