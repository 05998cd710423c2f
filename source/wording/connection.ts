import {
	downChannels,
	mostIncognitoKeys,
	type ChannelStatus,
	type ConfigStatus,
	type Connection,
	type Incognito,
} from '../model/connection.js';
import type {Clock} from '../model/reset.js';
import {field, type Block} from '../terminal/flow.js';
import {accent, bad, dim, good, warn, type Line, type Span} from '../terminal/line.js';
import {shortTime, span} from './time.js';

/** Stands before a fact that the running gateway gave, wherever it is among facts from disk. */
export const gatewayMark = '◆';

export const markLegend = `${gatewayMark} from the gateway`;

/** `connectCommand` is set while pairing would work. */
export type Standing = {readonly connection: Connection; readonly connectCommand?: string};

/** One line for a place that would gain from a pairing, and none once there is one. */
export const pairingHint = ({connectCommand}: Standing, what: string): Line[] =>
	connectCommand ? [[dim(`To see ${what}, run: ${connectCommand}`)]] : [];

const channelStyles = {connected: good, running: good, connecting: warn, down: bad, off: dim};

const accountOf = ({channel, accountId}: ChannelStatus) =>
	accountId === 'default' ? channel : `${channel}/${accountId}`;

function channelLine(status: ChannelStatus, {now}: Clock): Line {
	const {state, lastError, quietSince} = status;
	return [
		`${accountOf(status)} `,
		channelStyles[state](state),
		...(quietSince ? [warn(`, but it has heard nothing from its service for ${span(now - quietSince)}`)] : []),
		...(lastError ? [state === 'down' ? bad(`: ${lastError}`) : dim(`; last error: ${lastError}`)] : []),
	];
}

/** The channels through which nothing can arrive now, as an answer to "why no reply". */
export function outageLines(standing: Standing, clock: Clock, channel?: string): Line[] {
	const {connection} = standing;
	const quiet = connection.channels?.filter(({quietSince}) => quietSince) ?? [];
	const lines = [...downChannels(connection), ...quiet]
		.filter(status => !channel || status.channel === channel)
		.map(status => [`${gatewayMark} The gateway says: `, ...channelLine(status, clock)]);
	return [...lines, ...pairingHint(standing, 'whether a channel is down')];
}

export const configSpans: Record<ConfigStatus['state'], Span> = {
	applied: good('applied'),
	waiting: warn('waiting'),
	rejected: bad('rejected'),
	unused: warn('unused'),
	unknown: dim('not known'),
};

const configInWords = {
	applied: 'the file is in force',
	waiting: 'the file is valid, and an earlier one is still in force',
	rejected: 'the last good config is still in force',
	unused: 'the gateway runs with another config file',
	unknown: 'the file is valid, and this release does not say whether it is in force',
};

export const configLines = ({state, issues}: ConfigStatus, lead = ''): Line[] => [
	[lead, configSpans[state], `: ${configInWords[state]}.`],
	...issues.map(issue => [bad(issue)]),
];

function incognitoLines(incognito: Incognito, clock: Clock, howToWatch: string): Line[] {
	if (!('keys' in incognito))
		return [
			[dim(incognito.basis === 'none' ? 'This release has none.' : `This release does not list them. ${howToWatch}`)],
		];
	const {keys, since} = incognito;
	const amount = keys.length >= mostIncognitoKeys ? `${keys.length} or more` : String(keys.length || 'None');
	return [[since ? `${amount} seen since ${shortTime(since, clock)}` : amount], ...keys.map(key => [key])];
}

const runStyles = {running: good, queued: warn, stuck: bad};

/** The first line has the label, and the rest stand under it. */
function listField(label: string, lines: readonly Line[] | undefined): Block[] {
	const shown = lines?.length === 0 ? [[dim('None')]] : (lines ?? [[dim('No answer yet')]]);
	return shown.map((line, index) => field(index === 0 ? label : '', ...line));
}

const gains =
	'this also shows which channels are connected, which runs are alive, whether a config edit is in force, and incognito sessions.';

function unconnectedBlocks({connection: {state, message = 'Connecting…'}, connectCommand}: Standing): Block[] {
	const [cause = '', ...recipes] = message.split('\n');
	const offer = connectCommand
		? [[`Once it is, ${gains}`], [dim('$ '), accent(connectCommand)]]
		: [[dim(`While it is up, the command "connect" pairs them. Then ${gains}`)]];
	return [
		[warn('Not connected. '), cause],
		...recipes.map(recipe => [accent(recipe)]),
		...(state === 'not-paired' ? offer : []),
	];
}

/** Everything that the gateway has said. */
export function statusBlocks(standing: Standing, clock: Clock, howToWatch: string): Block[] {
	const {state, channels, runs, config, incognito, utcOffset} = standing.connection;
	if (state !== 'connected') return unconnectedBlocks(standing);
	return [
		[good('Connected.'), dim(` ${gatewayMark} All of this is from the running gateway.`)],
		...listField(
			'Channels',
			channels?.map(status => channelLine(status, clock)),
		),
		...listField(
			'Runs',
			runs?.map(run => [runStyles[run.state](run.state), ` ${run.key}`]),
		),
		...listField('Config', config && configLines(config)),
		...listField('Incognito', incognito && incognitoLines(incognito, clock, howToWatch)),
		...(utcOffset ? [field('Clock', `UTC${utcOffset}`)] : []),
	];
}
