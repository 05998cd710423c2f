export const home = {account: 'default', team: 'T0HOME00001'};
export const lab = {account: 'lab', team: 'T0LAB000001'};

const slackAda = 'U0ADA000001';
const slackBen = 'U0BEN000001';

export function slackChat(peer, event, workspace = home) {
	return {
		id: peer.split(':')[1],
		channel: 'slack',
		route: ['--peer', peer, '--account', workspace.account, '--team', workspace.team],
		deliver: ({slack}, text, fields) => slack.deliver({...event, text, ...fields}, workspace),
	};
}

const slackChannel = (id, workspace) =>
	slackChat(`channel:${id}`, {channel: id, channel_type: 'channel', user: slackBen}, workspace);

export const slackDm = slackChat(`direct:${slackAda}`, {channel: 'D0ADA000001', channel_type: 'im', user: slackAda});
export const groupDm = slackChat('group:G0TRIO00001', {channel: 'G0TRIO00001', channel_type: 'mpim', user: slackAda});
export const garden = slackChannel('C0GARDEN001');
export const helpdesk = slackChannel('C0HELP00001');
export const kitchen = slackChannel('C0KITCHEN01');
export const library = slackChannel('C0LIBRARY01');
export const bench = slackChannel('C0BENCH0001', lab);

/** The thread under a Slack message. */
export const threadOf = (chat, ts) => ({
	...chat,
	route: [...chat.route, '--thread', ts],
	deliver: (mocks, text) => chat.deliver(mocks, text, {thread_ts: ts}),
});

function signalChat(kind, id, sender, groupInfo) {
	return {
		id,
		channel: 'signal',
		route: ['--peer', `${kind}:${id}`],
		deliver: ({signal}, message) => signal.deliver({...sender, dataMessage: {message, groupInfo}}),
	};
}

const cleo = {sourceName: 'Cleo', sourceNumber: '+15555550103', sourceUuid: 'c1e00000-0000-4000-8000-000000000103'};
const dan = {sourceName: 'Dan', sourceNumber: null, sourceUuid: 'da000000-0000-4000-8000-000000000104'};
const signalGroup = (groupId, groupName) => signalChat('group', groupId, cleo, {groupId, groupName, type: 'DELIVER'});

export const signalDm = signalChat('direct', cleo.sourceNumber, cleo);
export const hiddenDm = signalChat('direct', `uuid:${dan.sourceUuid}`, dan);
export const choir = signalGroup('Q2hvaXIgRXhhbXBsZSBHcm91cA+/AbCdEfGhIjKlMnO=', 'Choir');
export const hikers = signalGroup('SGlrZXJzIEV4YW1wbGUgR3JvdXA/+ZyXwVuTsRqPoNm=', 'Hikers');
