// The types of the page's state and of the service's answers. See service.py, view.py and overview.py.

export interface Service {
  /** Send a request, and return the answer. Throw a Refusal if the service refuses or does not answer. */
  // biome-ignore lint/suspicious/noExplicitAny: each call has a different type of answer
  ask(name: string, request: object): Promise<any>;
  /** Like `ask`, for a long call. `onProgress` is called with the share that is done, from 0 to 1. */
  work(
    name: string,
    request: object,
    onProgress: (share: number) => void,
    signal: AbortSignal,
  ): ReturnType<Service["ask"]>;
}
export interface DraftStore {
  /** Store a value, or remove the key if the value is null. Return false if the browser cannot store it. */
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
  open: OpenGame | null;
  work: Record<string, { share: number; aborter: AbortController }>;
  message?: Message;
  textEditor?: TextEditor;
  form?: { markup: string };
}

export interface Message {
  text: string;
  /** A button beside the text, such as Undo. */
  offer?: { label: string; run: () => unknown };
  /** Whether the message says that the service does not answer. It is removed when the service answers again. */
  isUnanswered?: boolean;
}

/** The game that is open. */
export interface OpenGame {
  /** The key of the game's draft in the draft store. Each tab uses a different key. */
  id: string;
  /** The name by which the service recognises a new game that has no file yet. It survives a reload. */
  name: string;
  entry: EditorState;
  view?: View;
  /** The states that Undo can restore. `undone` has those that Redo can restore. */
  done: EditorState[];
  undone: EditorState[];

  /**
   * The text typed since the last other action. Its first `taken` characters are in the game, and the move box
   * shows the rest.
   */
  text: string;
  taken: number;
  isTyping?: boolean;
  /** The edit of a field in which the user is still typing. */
  unfinished?: Action;
  /** The queue of actions that the service has not answered yet. */
  waiting: Action[];
  acting?: Promise<void>;
  /** Whether the user has acted on the game since the last call of `tick`. */
  isBusy?: boolean;

  stored?: Stored;
  file?: FileStatus;
  isEdited?: boolean;
  /** The game that was last sent to be saved, if that request got no answer. */
  unanswered?: object;
  /** Why the last save or action failed. `tick` then tries again. */
  failure?: string;
  conflict?: { conflict: string; theirs?: { game: object; stored: Stored } };
  saving?: Promise<void>;
  timer?: number;
  /** The JSON of the draft as it was last stored. `isKept` says whether the browser could store it. */
  storedDraft?: string;
  isKept?: boolean;

  /** The name of the second scoresheet with which the game is compared. */
  against: string;
  /** The panel with the candidates of repair, or with the next doubt of a scanned game. */
  repairs?: { actions: Action[]; markup: string; first: string };
  /** Whether the service is working on an answer to a doubt. */
  isAnswering?: boolean;
  preview?: { index: number; view: View };
  /** The last analysis. It applies while `key` is the view's `analysis_key`. See `Service.analyse`. */
  analysis?: { key: string; graph: string; mistakes: string; action: Action; again: object | null };
  /**
   * The engine's evaluation of the position in which the user is trying moves. `subject` identifies that position.
   */
  evaluation?: { subject: string; best?: string; markup?: string; drawing?: string };
}
/** An unsaved game as the browser stores it. Drafts from earlier releases must still open. */
export interface Draft
  extends Pick<
    OpenGame,
    "id" | "name" | "entry" | "waiting" | "text" | "isTyping" | "stored" | "unanswered" | "isEdited"
  > {
  title: string;
}

/** The editor's state, which entry.py defines. The page passes it on, and never looks inside `game`. */
export interface EditorState {
  game: object;
  way?: string;
  trying?: string;
  awaits_answer?: boolean;
  before_typing?: EditorState | null;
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
export interface FileStatus {
  stamp?: string;
  /** Why the game can no longer be found in its file. */
  gone?: string;
  /** HTML that lists the problems in the file's text. `is_broken` says that one of them is an error. */
  problems?: string;
  is_broken?: boolean;
  has_editable_text?: boolean;
  /** Why the game does not count in the standings. */
  uncounted?: string;
  /** The games that may be other scoresheets of this game. */
  sheets?: { name: string; stored: Stored; is_same_pairing: boolean }[];
}
export interface Upload {
  name: string;
  replaces: string;
  /** The file's bytes in base64. */
  content: string;
}
/** A file that is open in the text editor. `version` and `text` are missing until the file is loaded. */
export interface TextEditor {
  file: string;
  version?: string;
  text?: string;
}

export interface View {
  kit: import("../../pages/static/board.js").Kit;
  frame: import("../../pages/static/board.js").Frame;
  choices: import("../../pages/static/move_input.js").Choices | null;
  /** The game as it is saved, which is without its unsaved lines. */
  game: object;
  /** The id of the selected ply. */
  ply: string;
  fields: Record<string, string>;
  state: string;
  may_have_a_slip: boolean;
  /** Whether the game was read from photos, and the user must still answer questions about it. */
  has_doubts: boolean;
  /** Identifies the starting position and the moves, or is empty if the game cannot be analysed. */
  analysis_key: string;
  /** The position to evaluate while the user tries moves. */
  question: object | null;
  controls: Record<
    | "selected"
    | "is_trying"
    | "is_editing"
    | "has_undecided_lines"
    | "in_variation"
    | "has_pass"
    | "may_stop_early"
    | "may_stand",
    boolean
  >;
  /** The HTML of each region, by the id of the region's element. */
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
