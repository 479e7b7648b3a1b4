// The store of works, as the playground's `Host` wants it: with answers at once. This script is
// inlined in index.html.
//
// The works lie in IndexedDB, and a copy in memory answers reads. IndexedDB finishes a write later,
// which may be never if the page is closing. So a write goes first to a journal in localStorage,
// which takes it at once, and leaves the journal only when the database has committed it. Release
// 0.1.0 kept its works in localStorage under the same keys, so they move over the same way.
{
  /** Begins the journal's key for a record. Other pages of the same origin share localStorage. */
  const WRITTEN = 'ptxplay-';
  /** Begins the journal's key for a record that is to be deleted. */
  const REMOVED = 'ptxplay.removed.';
  const RECORDS = 'records';
  /** Some browsers never answer a request to open a database. */
  const OPEN_TIMEOUT = 30_000;

  /**
   * Stores a record, removes others, or does both as one.
   * @typedef {{ record?: [key: string, text: string], removed: string[] }} Change
   */

  /** `undefined` where the user or an enclosing page forbids it. */
  const journal = (() => {
    try {
      return localStorage ?? undefined;
    } catch {
      return undefined;
    }
  })();
  /**
   * The journal's entries that this tab moves to the database: those that it found, and those that it
   * made. It sees another tab's entries late, and would bring back a record that has been replaced.
   */
  const own = new Set(Object.keys(journal ?? {}));
  /** @type {Map<string, string>} What the database held when it was last read. */
  let committed = new Map();
  /** @type {Set<Change>} What the journal had no room for, on its way to the database. */
  const pending = new Set();
  /** @type {Map<string, string>} Why each such record did not arrive. */
  const failures = new Map();
  let hasDatabase = false;
  /** @type {boolean | undefined} Unknown until the browser has said. */
  let isPersistent;
  let hasAskedToPersist = false;
  let listener = () => {};
  const otherTabs = new BroadcastChannel('ptxplay store');

  /** @type {Promise<IDBDatabase> | undefined} */
  let connection;
  const connect = () =>
    (connection ??= new Promise((resolve, reject) => {
      const request = indexedDB.open('ptxplay', 1);
      setTimeout(() => reject(new Error('its database does not answer')), OPEN_TIMEOUT);
      request.onupgradeneeded = () => request.result.createObjectStore(RECORDS);
      request.onerror = () => reject(request.error);
      request.onsuccess = () => {
        // The site's data is being cleared.
        request.result.onclose = request.result.onversionchange = () => {
          request.result.close();
          [connection, committed] = [undefined, new Map()];
          refresh();
        };
        resolve(request.result);
      };
    }));

  /**
   * Makes all of these changes to the database or none, and reads what it then holds.
   * @param {[string, string][]} records
   * @param {string[]} removed
   */
  const commit = async (records, removed) => {
    try {
      const isWrite = records.length + removed.length > 0;
      // Strict, since the journal's copy is dropped afterwards.
      const transaction = (await connect()).transaction(RECORDS, isWrite ? 'readwrite' : 'readonly', { durability: 'strict' });
      const store = transaction.objectStore(RECORDS);
      records.forEach(([key, text]) => store.put(text, key));
      removed.forEach((key) => store.delete(key));
      const known = new Map([...committed, ...records]);
      /** @type {Map<string, string>} */
      const held = new Map();
      const listed = store.getAllKeys();
      listed.onsuccess = () => {
        // A work's record never changes, so it is read once.
        for (const key of listed.result.map(String)) {
          const text = known.get(key);
          const request = text === undefined ? store.get(key) : undefined;
          if (request) request.onsuccess = () => held.set(key, request.result);
          else if (text !== undefined) held.set(key, text);
        }
      };
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      [committed, hasDatabase] = [held, true];
      if (isWrite) otherTabs.postMessage('changed');
    } catch (error) {
      // Safari loses connections, and only a new one works.
      connection = undefined;
      throw error;
    }
  };

  /**
   * The keys of the records that these entries of the journal are about.
   * @param {Iterable<string>} entries
   * @param {string} prefix
   */
  const keysIn = (entries, prefix) => [...entries].filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));

  /** Moves the journal into the database. What does not get there stays in the journal. */
  const emptyJournal = async () => {
    for (const name of own) if (journal?.getItem(name) === null) own.delete(name);
    /** @type {[string, string][]} */
    let records = [];
    for (const key of keysIn(own, WRITTEN)) {
      const text = journal?.getItem(WRITTEN + key);
      if (typeof text === 'string') records.push([key, text]);
    }
    const removed = keysIn(own, REMOVED);
    try {
      await commit(records, removed);
    } catch (error) {
      if (records.length === 0) throw error;
      // A database that is full can still be read, and deleting makes room in it.
      await commit((records = []), removed);
    }
    removed.forEach((key) => journal?.removeItem(REMOVED + key));
    for (const [key, text] of records) {
      if (journal?.getItem(WRITTEN + key) === text) journal.removeItem(WRITTEN + key);
    }
  };

  let queue = Promise.resolve();
  /**
   * Runs `task` after those before it. One that fails has lost nothing.
   * @param {() => Promise<unknown>} task
   */
  const enqueue = (task) => (queue = queue.then(task).then(() => listener(), () => listener()));
  const refresh = () => void enqueue(() => commit([], []));

  /**
   * Says whether the journal took all of `change`. Otherwise it took none.
   * @param {Change} change
   */
  const addToJournal = ({ record, removed }) => {
    if (!journal) return false;
    const marks = removed.filter((key) => hasDatabase || committed.has(key)).map((key) => REMOVED + key);
    const before = record && journal.getItem(WRITTEN + record[0]);
    try {
      if (record) journal.setItem(WRITTEN + record[0], record[1]);
      marks.forEach((mark) => journal.setItem(mark, ''));
    } catch {
      marks.forEach((mark) => journal.removeItem(mark));
      if (record && before === null) journal.removeItem(WRITTEN + record[0]);
      return false;
    }
    removed.forEach((key) => journal.removeItem(WRITTEN + key));
    marks.forEach((mark) => own.add(mark));
    if (record) own.add(WRITTEN + record[0]);
    return true;
  };

  /** @param {unknown} error */
  const explain = (error) =>
    error instanceof Error && error.name === 'QuotaExceededError'
      ? "the browser's storage for this site is full"
      : `the browser does not let this page store it (${error instanceof Error ? error.message : error})`;

  /** @param {Change} change */
  const apply = (change) => {
    // What a pending change was to replace goes now, even if that change fails.
    for (const { record, removed } of pending) {
      if (record && change.removed.includes(record[0])) change.removed.push(...removed);
    }
    if (addToJournal(change)) return void enqueue(emptyJournal);
    const { record, removed } = change;
    pending.add(change);
    enqueue(async () => {
      try {
        await commit(record ? [record] : [], removed);
        [...removed, ...(record ? [record[0]] : [])].forEach((key) => journal?.removeItem(WRITTEN + key));
      } catch (error) {
        if (record) failures.set(record[0], explain(error));
        // With no database, the journal is all that holds a record.
        else removed.forEach((key) => journal?.removeItem(WRITTEN + key));
      } finally {
        pending.delete(change);
      }
    });
  };

  /** @param {string} key */
  const pendingText = (key) => [...pending].findLast(({ record }) => record?.[0] === key)?.record?.[1];

  /** @param {string} key */
  const read = (key) => {
    const isRemoved = typeof journal?.getItem(REMOVED + key) === 'string' || [...pending].some(({ removed }) => removed.includes(key));
    return isRemoved ? undefined : (pendingText(key) ?? journal?.getItem(WRITTEN + key) ?? committed.get(key));
  };

  /** @param {string} key */
  const contains = (key) => read(key) !== undefined;

  const keys = () => {
    const awaited = [...pending].flatMap(({ record }) => record?.[0] ?? []);
    return [...new Set([...committed.keys(), ...keysIn(Object.keys(journal ?? {}), WRITTEN), ...awaited])].filter(contains);
  };

  /** @param {Promise<boolean> | undefined} answer Missing where the page is not served over HTTPS. */
  const notePersistence = async (answer) => {
    isPersistent = (await answer?.catch(() => false)) ?? false;
    listener();
  };

  /**
   * @param {string} key
   * @param {string} text
   * @param {string} [old] What goes once the new record is safe.
   */
  const write = (key, text, old) => {
    failures.delete(key);
    apply({ record: [key, text], removed: old === undefined ? [] : [old] });
    // Firefox puts the question to the user, so it waits until they have something to lose.
    if (key.startsWith('work-') && !hasAskedToPersist) {
      hasAskedToPersist = true;
      notePersistence(navigator.storage?.persist?.());
    }
  };

  notePersistence(navigator.storage?.persisted?.());
  otherTabs.onmessage = refresh;
  addEventListener('storage', () => listener());
  // A tab that was frozen has missed the others' messages.
  addEventListener('focus', refresh);

  Object.assign(window, {
    ptxplayStore: {
      ready: enqueue(emptyJournal),
      keys,
      contains,
      read,
      write,
      remove: (/** @type {string} */ key) => apply({ removed: [key] }),
      isPending: (/** @type {string} */ key) => pendingText(key) !== undefined,
      failure: (/** @type {string} */ key) => failures.get(key),
      mayBeCleared: () => isPersistent === false,
      onChange: (/** @type {() => void} */ callback) => void (listener = callback),
    },
  });
}
