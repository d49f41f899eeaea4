// Remembers where the reader left each step of the history. The browser restores none of that,
// since the view is built anew, and scrolls apart from the page.

const view = document.getElementById("view");
const linksInView = () => [...view.querySelectorAll("a")];

// A browser may refuse its storage. The places then last only until a reload.
function withStorage(action) {
  try {
    return action(sessionStorage);
  } catch {
    return undefined;
  }
}

const places = new Map(withStorage((storage) => JSON.parse(storage.getItem(location.pathname))));
let currentStep;

// The history outlives a reload, so a counter would repeat its keys.
const newStep = () => Math.random();

function enterPlace() {
  if (history.state === null) history.replaceState(newStep(), "");
  currentStep = history.state;
  return places.get(currentStep) ?? { scrollTop: 0, lengths: [] };
}

function leavePlace() {
  if (currentStep === undefined) return;
  places.set(currentStep, {
    scrollTop: view.scrollTop,
    lengths: listsInView().map(shownLength),
    focused: linksInView().indexOf(document.activeElement),
    way: selectedItem() && wayTo(selectedItem()),
  });
}

addEventListener("pagehide", () => {
  leavePlace();
  withStorage((storage) => storage.setItem(location.pathname, JSON.stringify([...places])));
});
