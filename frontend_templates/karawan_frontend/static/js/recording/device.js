// What is kept on the phone. Everything carries its speaker's id, since two people may share one.

const STORES = {
  outbox: { keyPath: "id" }, // Takes and skips that the server has not acknowledged.
  audio: {}, // The bytes of those takes, apart, so that listing the outbox stays cheap.
  met: {}, // The prompts that each speaker has read or skipped here.
  notes: {}, // Cached prompts, and the take that is not saved yet.
};

/** Runs `work` on the stores in one transaction, and returns its request's result once that is on disk. */
function transact(mode, work) {
  return new Promise((resolve, reject) => {
    // A connection is never kept, because Safari breaks those of a page that has been in the background.
    const opening = indexedDB.open("karawan", 1);
    opening.onupgradeneeded = () => {
      for (const [name, options] of Object.entries(STORES)) opening.result.createObjectStore(name, options);
    };
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => resolve(opening.result);
  }).then((database) => new Promise((resolve, reject) => {
    const names = Object.keys(STORES);
    const transaction = database.transaction(names, mode, { durability: "strict" });
    transaction.onabort = () => reject(transaction.error);
    try {
      const request = work(Object.fromEntries(names.map((name) => [name, transaction.objectStore(name)])));
      transaction.oncomplete = () => resolve(request?.result);
    } catch (error) {
      transaction.abort();
      throw error;
    } finally {
      database.close();
    }
  }));
}

const read = (work) => transact("readonly", work);
const write = (work) => transact("readwrite", work);

/** Stores a take or a skip. Its prompt counts as met, and the draft goes, at the same instant. */
export function addItem(item, bytes) {
  const { speaker_id: speakerId, prompt_id: promptId } = item.fields;
  return write(({ outbox, audio, met, notes }) => {
    if (bytes) audio.put(bytes, item.id);
    outbox.put(item);
    met.put(promptId, [speakerId, promptId]);
    if (bytes) notes.delete(draftKey(speakerId, item.fields.replaces));
  });
}

/** Does nothing where another tab has sent the item meanwhile. */
export const updateItem = (item) => write(({ outbox }) => {
  outbox.count(item.id).onsuccess = ({ target }) => target.result && outbox.put(item);
});

export const removeItem = (id) => write(({ outbox, audio }) => {
  outbox.delete(id);
  audio.delete(id);
});

export const audioOf = (id) => read(({ audio }) => audio.get(id));

// A phone that is full, or a browser that stores nothing, can still record while it is online. So
// the rest fail quietly.

export const items = () => read(({ outbox }) => outbox.getAll()).catch(() => []);

export const promptsMet = (speakerId) =>
  read(({ met }) => met.getAll(IDBKeyRange.bound([speakerId], [speakerId, Infinity]))).catch(() => []);

export const recall = (key) => read(({ notes }) => notes.get(key)).catch(() => undefined);
export const remember = (key, value) => write(({ notes }) => notes.put(value, key)).catch(() => {});
export const forget = (key) => write(({ notes }) => notes.delete(key)).catch(() => {});
export const draftKey = (speakerId, replaces) => `draft ${speakerId} ${replaces ?? ""}`;
