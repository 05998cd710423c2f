import {blank, flow, paragraphs, type Block} from '../terminal/flow.js';
import {bad, dim, fit, inverse, lineWidth, strong, title, type Line} from '../terminal/line.js';
import {outcomeBlocks, previewBlocks, questionOf} from '../wording/action.js';
import {bindingGroups, keyLabel} from './bindings/index.js';
import type {Rectangle} from './layout.js';
import {consent, isAsking, type Dialog} from './state.js';
import type {Body, Scene} from './view.js';
import {typedLine} from './widgets/form.js';
import {scrolled} from './widgets/text.js';

const widest = 110;

const filterHelp: Block[] = [
	[title('Filtering sessions')],
	[
		'Words match the key, label, peer id or session id. Fields: channel:telegram kind:group account:work status:failed is:stale is:running is:pinned is:archived idle>7d started<1h updated>30d. A leading ! negates a field.',
	],
	[title('Filtering events')],
	['session:TEXT kind:TEXT actor:TEXT, or a word for any of the three.'],
];

function helpBlocks(scene: Scene): Block[] {
	const browsing = {...scene, state: {...scene.state, dialog: undefined, editing: undefined}};
	const groups = bindingGroups
		.filter(group => group.when(browsing))
		.flatMap(group => [
			[title(group.title)],
			...group.bindings.map(({keys, description}) => ({
				label: fit([strong(keys.map(keyLabel).join(' '))], 24),
				body: [description],
			})),
			blank,
		]);
	return [...groups, ...filterHelp];
}

const button = (key: string, label: string): Line => [strong(key), ` ${label}   `];
const defaultButton = (label: string): Line => [inverse(` enter ${label} `), '   '];

function contentOf(scene: Scene, dialog: Dialog): {title: string; blocks: Block[]; buttons: Line} {
	const close = defaultButton('close');
	switch (dialog.kind) {
		case 'help':
			return {title: 'Keys', blocks: helpBlocks(scene), buttons: close};
		case 'preparing':
			return {title: 'Preview', blocks: [[dim('Reading the store…')]], buttons: button('esc', 'cancel')};
		case 'refused':
			return {title: 'Nothing was changed', blocks: paragraphs(dialog.message, bad), buttons: close};
		case 'confirm':
			return {
				title: `${questionOf(dialog.preview)}?`,
				blocks: previewBlocks(dialog.preview),
				buttons: [
					...button('esc', 'cancel'),
					'Type ',
					strong(consent),
					` and Enter to ${dialog.preview.request.kind}: `,
				],
			};
		case 'outcome':
			return {
				title: 'Result',
				blocks: outcomeBlocks(dialog.outcome, scene.clock),
				buttons: dialog.outcome.changedTo
					? [...defaultButton('see it as it is now'), ...button('esc', 'close')]
					: close,
			};
	}
}

/** The dialog, centred over the panes and no taller than its text. */
export function dialogOver(scene: Scene, dialog: Dialog, area: Rectangle): {area: Rectangle; body: Body} {
	const width = Math.min(widest, area.width - 4);
	// A plan can have thousands of rows, so its lines are laid out once.
	const content = scene.derived.remember('dialog', [dialog, width], () => {
		const {blocks, ...rest} = contentOf(scene, dialog);
		return {...rest, lines: flow(blocks, width - 4)};
	});
	const height = Math.min(content.lines.length + 4, area.height);
	const text = scrolled(scene.state, 'dialog', content.lines, height - 4);
	const answer = isAsking(scene.state)
		? typedLine(scene.state.fields.confirmation ?? '', width - 4 - lineWidth(content.buttons))
		: [];
	return {
		area: {
			width,
			height,
			left: area.left + Math.floor((area.width - width) / 2),
			top: area.top + Math.floor((area.height - height) / 2),
		},
		body: {...text, title: content.title, lines: [...text.lines, [], [...content.buttons, ...answer]]},
	};
}
