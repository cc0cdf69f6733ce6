// This browser's own copy of recent work. A record is { key, token, name, about, time, document, files },
// where `files` gives the size of each digest. Each file is stored once, however many records use it.

const MOST_FILE_SETS = 10; // other choices for the same files do not count
const MOST_RECORDS = 50; // each tab has its own, also for an example
const DAY = 24 * 60 * 60 * 1000;
const OPENING = 5000; // milliseconds after which a database that does not open counts as refused

// Streamlit's own script lies in static/js/ under the base path, whatever that is.
const BASE = new URL("../../", document.querySelector("script[type=module][src]").src);

// Tells the other tabs that records have gone, since one of those may be their own.
const removals = new BroadcastChannel(`pca-explorer ${BASE.pathname}`);

// Its message is one of the causes that keeper.py and losses.py have words for.
class Trouble extends Error {}

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

// `use` may wait for these stores' requests only. All of it happens, or none.
async function withStores(mode, use) {
  const opening = indexedDB.open(`pca-explorer ${BASE.pathname}`, 1);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("records", { keyPath: "key" });
    opening.result.createObjectStore("files");
  };
  const database = await Promise.race([outcome(opening), new Promise((_, reject) => setTimeout(reject, OPENING))]);
  try {
    const transaction = database.transaction(["records", "files"], mode);
    const finished = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [found] = await Promise.all([use(transaction.objectStore("records"), transaction.objectStore("files")), finished]);
    return found;
  } finally {
    database.close();
  }
}

const bytesOf = (files) => Object.values(files).reduce((sum, size) => sum + size, 0);

// Keeps the newest records that `wanted` and the bounds allow, and their files. Gives those records.
async function prune(records, files, { days, bytes }, wanted = () => true) {
  const all = (await outcome(records.getAll())).sort((a, b) => Boolean(b.name) - Boolean(a.name) || b.time - a.time);
  const kept = [];
  let used = {}, documents = 0;
  for (const record of all) {
    const more = { ...used, ...record.files };
    const sets = new Set([...kept, record].map((each) => Object.keys(each.files).sort().join()).filter(Boolean));
    const size = bytesOf(more) + documents + record.document.length;
    const fits = kept.length < MOST_RECORDS && sets.size <= MOST_FILE_SETS && size <= bytes;
    if (fits && days && Date.now() - record.time < days * DAY && wanted(record)) {
      kept.push(record);
      used = more;
      documents += record.document.length;
    } else records.delete(record.key);
  }
  for (const digest of await outcome(files.getAllKeys())) if (!(digest in used)) files.delete(digest);
  if (kept.length < all.length) removals.postMessage(null);
  return kept;
}

// Equal for two records only if they hold the same files and the same choices.
function contentOf({ name, document }) {
  try {
    return JSON.stringify({ ...JSON.parse(document), name, page: null, piece: null });
  } catch {
    return document;
  }
}

const store = {
  has: (key) => withStores("readonly", (records) => outcome(records.count(key))),

  digests: () => withStores("readonly", (_, files) => outcome(files.getAllKeys())),

  tidy: (bounds, wanted) => withStores("readwrite", (records, files) => prune(records, files, bounds, wanted)),

  put: (record, blobs, bounds) =>
    withStores("readwrite", async (records, files) => {
      const there = [...(await outcome(files.getAllKeys())), ...Object.keys(blobs)];
      // Another tab may just have let go of a file that this record counted on.
      if (!Object.keys(record.files).every((digest) => there.includes(digest))) throw new Trouble("unreachable");
      records.put(record);
      for (const [digest, blob] of Object.entries(blobs)) files.put(blob, digest);
      return prune(records, files, bounds);
    }),

  // A record's document and files, as the server takes them. Nothing, if it is not there.
  parts: (key) =>
    withStores("readonly", async (records, files) => {
      const record = await outcome(records.get(key));
      if (!record) return null;
      const parts = { document: record.document };
      for (const digest of Object.keys(record.files ?? {})) parts[digest] = await outcome(files.get(digest));
      return parts;
    }),
};
