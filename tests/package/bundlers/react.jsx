// The two components are the examples of docs/embedding.md.
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import Page from "./app/page.jsx";
import Landscape from "./landscape.jsx";

function App() {
  const [fromElement, setFromElement] = useState();
  const [fromViewer, setFromViewer] = useState();
  return (
    <>
      <Page onLoad={({ detail }) => setFromElement(detail)} />
      <Landscape src="scene.json" onLoad={setFromViewer} />
      <output>element: {fromElement?.columns}</output>
      <output>viewer: {fromViewer?.columns}</output>
      <button type="button" onClick={() => root.unmount()}>
        Close
      </button>
    </>
  );
}

const root = createRoot(document.querySelector("main"));
root.render(
  <StrictMode>
    <App />
  </StrictMode>,
);
