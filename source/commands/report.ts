import {paragraphs} from '../terminal/flow.js';
import type {Command} from './command.js';

export const runReport: Command = ({ask, version}) => {
	const markdown = ask('report', {version});
	return {json: () => ({markdown}), text: () => [{lines: paragraphs(markdown)}]};
};
