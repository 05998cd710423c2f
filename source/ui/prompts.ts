import {parsePeer} from '../analysis/trace.js';
import {applyEdits, parseAssignment} from '../config/edits.js';
import {usageError} from '../util/failure.js';
import {own} from '../util/values.js';
import type {Controls} from './controls.js';
import type {Field, Prompt} from './state.js';
import {seekText} from './views/events.js';

type Question = {readonly label: string; readonly submit: (controls: Controls, text: string) => void};

const questions: Record<Prompt, Question> = {
	goTo: {
		label: 'Go to a sequence or time (17, 06:40, -2h):',
		submit: ({scene, dispatch}, text) => dispatch(seekText(scene, text)),
	},
	propose: {
		label: 'What if (PATH=VALUE):',
		submit({scene, dispatch}, text) {
			const edit = parseAssignment(text);
			// An edit that cannot even be applied is refused here, before it is kept.
			applyEdits(scene.derived.proposal(scene).written, [edit]);
			dispatch({type: 'propose', edits: [...scene.state.proposal, edit]});
		},
	},
	send: {
		label: 'Send (CHANNEL[/ACCOUNT] KIND:ID TEXT):',
		submit({scene, say}, text) {
			const [, channel, accountId, peer, words] = /^\s*([^\s/]+)(?:\/(\S+))?\s+(\S+)\s*(.*)$/.exec(text) ?? [];
			if (!channel || !peer) throw usageError('Write it like: telegram direct:510000101 hello');
			const key = scene.setup.demo?.send({channel, accountId, peer: parsePeer(peer)}, words || 'hello');
			say(key ? `It landed in ${key}` : 'No agent owns that message.');
		},
	},
};

export const questionFor = (field: Field | undefined): Question | undefined => own(questions, field ?? '');

export function ask({dispatch}: Controls, field: Prompt, start = ''): void {
	dispatch({type: 'fill', fields: {[field]: start}}, {type: 'edit', field});
}
