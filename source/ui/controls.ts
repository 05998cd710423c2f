import type {Request} from '../actions/context.js';
import type {Session} from '../model/session.js';
import type {Action} from './reducer.js';
import type {Body, Clip, Scene} from './view.js';

/** What a key's handler can see and do. */
export type Controls = {
	readonly scene: Scene;
	/** The pane or dialog that has the keys, and how many rows it shows. */
	readonly focused: () => {readonly body: Body | undefined; readonly rows: number};
	readonly session: () => Session | undefined;
	readonly dispatch: (...actions: ReadonlyArray<Action | undefined>) => void;
	readonly say: (text: string) => void;
	readonly copy: (clip: Clip | undefined) => void;
	/** Previews an action and asks. `whatIfs` are settings on screen that are not the real ones. */
	readonly request: (request: Request, whatIfs?: readonly string[]) => void;
	readonly confirm: () => void;
	readonly quit: () => void;
};

export type Binding = {
	readonly keys: readonly string[];
	readonly description: string;
	/** Its word in the footer, if it has a place there. */
	readonly hint?: string;
	/** It applies only when this holds. */
	readonly when?: (scene: Scene) => boolean;
	readonly run: (controls: Controls, key: string) => void;
};

export type BindingGroup = {
	readonly title: string;
	readonly when: (scene: Scene) => boolean;
	readonly bindings: readonly Binding[];
};
