// What the server sends and takes; see messages.py, judging.py, overview.py and tasks.py.

export interface Ply {
  move: string;
  mark: string;
  glyphs: string[];
  comment: string;
  variations: Line[];
}
export interface Line {
  comment: string;
  moves: Ply[];
  /** What follows a variation. */
  comment_after?: string;
}
export interface Game extends Line {
  tags: Record<string, string>;
  closing: Record<string, string>;
}
/** A ply's index in the main line, then that of a variation and of a ply in it, and so on. -1 is before the first. */
export type Path = number[];
export interface Stored {
  file: string;
  index: number;
  version?: string;
  pairing?: string;
  moves?: string;
}
export interface Problem {
  severity: string;
  code: string;
  message: string;
  ply: number | null;
  hint: string;
  path: number[] | null;
  line?: number;
  cell?: string;
}
export type State = "valid" | "doubtful" | "invalid";

export interface Judgement {
  kit: import("../../pages/static/board.js").Kit;
  frame: import("../../pages/static/board.js").Frame;
  status: string;
  reason: string;
  /** Each move's text, then its cells. */
  legal: string[][];
  first_slot: number;
  faults: Path[];
  can_be_analysed: boolean;
  /** Markup, or "". */
  graph: string;
  state: State;
  problems: Problem[];
  may_have_a_slip: boolean;
  pairing_key: string[];
  ending: Record<string, string> | null;
}

export interface Analysed {
  lines: { text: string; ply: number | null }[];
  graph: string;
  game: Game;
}

export interface Candidate {
  explanation: string;
  weight: number;
  game: Game;
  first_change: number;
}
export interface Difference {
  at: number;
  other_at: number;
  ours: number;
  theirs: number;
}
export interface Slips {
  candidates: Candidate[];
  notes: string[];
  differences: Difference[];
  other: string[] | null;
}

export interface Listed extends Stored {
  section: string;
  pairing_key: string[];
  tags: Record<string, string>;
  outcome: string;
  state: State;
  remark: string;
}
export interface Table {
  group: string;
  headings: string[][];
  rows: string[][];
}
export interface Overview {
  stamp: string;
  title: string;
  games: Listed[];
  players: string[];
  events: string[];
  variant: string[] | null;
  standings: Table[];
  warnings: string[];
  remarks: { file: string; text: string }[];
  has_site: boolean;
}

export interface Draft {
  id: string;
  game: Game;
  stored: Stored | null;
  /** The server's name for a game that is not stored yet. Unlike `id`, it outlasts a reload. */
  name?: string;
  /** The tags that filled themselves in, and so follow the moves. */
  filled?: string[];
  /** What was sent to be saved, if no answer came. */
  unanswered?: Game | null;
}
