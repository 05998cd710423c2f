import type {Request} from '../../actions/context.js';
import type {DemoMove, Source} from '../../sources/source.js';
import type {PaneId} from '../state.js';
import type {UiEvent} from '../ui-event.js';
import type {Clip, Moment, Ui} from '../view.js';
import type {Command} from './palette.js';

/** What a key's handler can see and do. */
export type Controls = {
	/** As it was when the key was pressed. */
	readonly ui: Ui;
	/** Reads from answers that are up to date with every earlier key. */
	readonly answered: <T>(read: (ui: Ui) => T) => Promise<T>;
	/** The same, but it also waits for slow work to end. */
	readonly finished: <T extends {readonly isPending: boolean}>(read: (ui: Ui) => T) => Promise<T>;
	readonly ask: Source['ask'];
	/** How far a pane of text can scroll. */
	readonly lastTop: (pane: PaneId) => number;
	readonly dispatch: (...events: ReadonlyArray<UiEvent | undefined>) => void;
	readonly say: (text: string) => void;
	readonly copy: (clip: Clip | undefined) => void;
	/** Previews an action and asks. `whatIfs` are settings on screen that are not the real ones. */
	readonly request: (request: Request, whatIfs?: readonly string[]) => void;
	readonly confirm: () => void;
	readonly stopAction: () => void;
	/** Does what a key would. */
	readonly press: (key: string) => Promise<void>;
	readonly commands: () => readonly Command[];
	readonly moveDemo: (move: DemoMove) => Promise<string | undefined>;
	readonly watchIncognito: (isOn: boolean) => void;
	/** Opens another profile in place of this one. */
	readonly switchTo: (stateDir: string) => Promise<void>;
	readonly quit: () => void;
};

export type Handler = (controls: Controls) => unknown;

export type KeyBinding = {
	readonly keys: readonly string[];
	/** Bindings with the same description share a line of the help. */
	readonly description: string;
	/** Its line in the palette, where the description fits several bindings. */
	readonly command?: string;
	/** Its word in the footer, if it has a place there. */
	readonly hint?: string;
	/** It applies only when this holds. */
	readonly when?: (ui: Ui) => boolean;
	readonly run: Handler;
};

export type KeyGroup = {
	readonly title: string;
	readonly when: (moment: Moment) => boolean;
	readonly bindings: readonly KeyBinding[];
};

/** A question in the footer, answered in one line. */
export type Prompt = {readonly label: string; readonly submit: (controls: Controls, text: string) => Promise<void>};

type BothWays = Omit<KeyBinding, 'keys' | 'run'> & {
	readonly forward: readonly string[];
	readonly back: readonly string[];
	readonly run: (controls: Controls, by: 1 | -1) => unknown;
};

export const bothWays = ({forward, back, run, hint, ...rest}: BothWays): KeyBinding[] => [
	{...rest, hint, keys: forward, run: controls => run(controls, 1)},
	{...rest, keys: back, run: controls => run(controls, -1)},
];
