// The page's state, and what the service sends; see service.py, view.py and overview.py.

export interface Service {
  /** Throws a Refusal. */
  // biome-ignore lint/suspicious/noExplicitAny: each call has an answer of its own
  ask(name: string, message: object): Promise<any>;
  work(
    name: string,
    message: object,
    onProgress: (share: number) => void,
    signal: AbortSignal,
  ): ReturnType<Service["ask"]>;
}
export interface Shelf {
  /** Null removes. False if the browser has no room, or keeps nothing. */
  put(key: string, value: object | null): boolean;
  all(): Record<string, Partial<Draft> & TextEditor>;
}

export interface State {
  folder: FolderView | null;
  showsFolder: boolean;
  search: string;
  only_faulty: boolean;
  /** The round after which the standings are shown, or "". */
  after: string;
  drafts: Draft[];
  open: Open | null;
  work: Record<string, { share: number; stopper: AbortController }>;
  message?: { text: string; stays?: boolean; offer?: { label: string; run: () => unknown } };
  textEditor?: TextEditor;
  form?: { markup: string };
}

/** The game that is open. */
export interface Open {
  /** Its draft's key on the shelf; each tab has its own. */
  id: string;
  /** The service's name for it while it has no file. This outlasts a reload. */
  name: string;
  entry: Entry;
  view?: View;
  done: Entry[];
  undone: Entry[];

  /** All that was typed since the last other action. The move box shows what follows the `taken` characters. */
  text: string;
  taken: number;
  isTyping?: boolean;
  /** What a field holds that has not been left. */
  unfinished?: Action;
  /** The actions that have no answer yet. */
  waiting: Action[];
  acting?: Promise<void>;
  /** Whether there was an action since the last tick. */
  isBusy?: boolean;

  stored?: Stored;
  file?: InItsFile;
  isEdited?: boolean;
  /** What was sent to be saved, if no answer came. */
  unanswered?: object;
  trouble?: string;
  conflict?: { conflict: string; theirs?: { game: object; stored: Stored } };
  saving?: Promise<void>;
  timer?: number;
  /** The draft as it was last put on the shelf, and whether that worked. */
  shelved?: string;
  isKept?: boolean;

  /** The name of the second sheet that is compared. */
  against: string;
  slips?: { takings: Action[]; markup: string };
  preview?: { index: number; view: View };
  /** It holds for the moves `play`, and its `game` is the `subject` with notes. */
  analysis?: { graph: string; mistakes: string; game: object; play: string; subject: string };
  /** What is known of the position in which moves are tried. */
  pondered?: { subject: string; best?: string; markup?: string; drawing?: string };
}
export interface Draft
  extends Pick<
    Open,
    "id" | "name" | "entry" | "waiting" | "text" | "isTyping" | "stored" | "unanswered" | "isEdited"
  > {
  title: string;
}

/** Only the service looks into a game. */
export interface Entry {
  game: object;
  way?: string;
  trial?: string[];
  before_typing?: Entry | null;
}
export interface Action {
  do: string;
  name?: string;
  value?: string;
  game?: object;
}
export interface Stored {
  file: string;
  index: number;
  version?: string;
}
export interface InItsFile {
  stamp?: string;
  gone?: string;
  faults?: string;
  is_broken?: boolean;
  uncounted?: string;
  sheets?: { name: string; stored: Stored; is_twin: boolean }[];
}
export interface Upload {
  name: string;
  replaces: string;
  /** In base64. */
  content: string;
}
/** The version and the text are missing until the file is loaded. */
export interface TextEditor {
  file: string;
  version?: string;
  text?: string;
}

export interface View {
  kit: import("../../pages/static/board.js").Kit;
  frame: import("../../pages/static/board.js").Frame;
  /** SVG that takes the clicks. */
  targets: string;
  /** The ids of the selected ply, and of the one that a new move would replace. */
  ply: string;
  replaced: string;
  fields: Record<string, string>;
  state: string;
  may_have_a_slip: boolean;
  play: string;
  question: object | null;
  wants_answer: boolean;
  controls: Record<
    "can_try" | "selected" | "in_variation" | "has_pass" | "may_stop_early" | "may_stand",
    boolean
  >;
  /** Markup by the id of its element. */
  regions: Record<string, string>;
}
export interface FolderView {
  stamp: string;
  title: string;
  is_empty: boolean;
  has_site: boolean;
  new_tags: Record<string, string>;
  regions: Record<string, string>;
}
