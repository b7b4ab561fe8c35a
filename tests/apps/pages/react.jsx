import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";

const COUNTRIES = ["Brazil", "China", "France", "Germany", "Japan", "Kenya"].map((label) => ({
  label,
  value: label.toLowerCase(),
}));

function Profile() {
  const [name, setName] = useState("Old name");
  const [bio, setBio] = useState("Old bio");
  const [country, setCountry] = useState(null);
  const [subscribed, setSubscribed] = useState(false);
  const [file, setFile] = useState(null);
  const [advanced, setAdvanced] = useState(false);
  const [error, setError] = useState("");
  const [saved, setSaved] = useState(null);
  const upload = useRef();

  function submit(event) {
    event.preventDefault();
    setError(name ? "" : "A name is required.");
    if (!name) return;
    window.saved = { name, bio, country: country?.value ?? null, subscribed, file: file?.name ?? null };
    setSaved(window.saved);
  }

  return (
    <main>
      <h1>Edit profile</h1>
      <form onSubmit={submit}>
        <label>
          Name <input id="name" value={name} onChange={(event) => setName(event.target.value)} />
        </label>
        <label htmlFor="bio">Bio</label>
        <textarea id="bio" value={bio} onChange={(event) => setBio(event.target.value)} />
        <label htmlFor="country">Country</label>
        <Select inputId="country" options={COUNTRIES} value={country} onChange={setCountry} />
        <label>
          <input type="checkbox" checked={subscribed} onChange={(event) => setSubscribed(event.target.checked)} />
          Subscribe to the newsletter
        </label>
        <input id="avatar" type="file" hidden ref={upload} onChange={(event) => setFile(event.target.files[0])} />
        <button type="button" onClick={() => upload.current.click()}>
          Upload avatar
        </button>
        {file && <p>Chosen: {file.name}</p>}
        <div onClick={() => setAdvanced(!advanced)}>Advanced settings</div>
        {advanced && <p>There is nothing more to set.</p>}
        <button>Save</button>
      </form>
      {error && <p role="alert">{error}</p>}
      {saved && <p id="result" role="status">Saved {JSON.stringify(saved)}</p>}
    </main>
  );
}

createRoot(document.getElementById("root")).render(<Profile />);
