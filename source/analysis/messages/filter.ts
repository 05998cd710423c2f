import {fates} from '../../model/messages/fate.js';
import {usageError} from '../../util/failure.js';
import {everyWord, requireKnownField, stateNamed} from '../../util/filter-words.js';
import {fold, own, searchForm} from '../../util/values.js';
import type {Journey} from './journey.js';

type Test = (journey: Journey) => boolean;

const states: Record<string, Test> = {
	unanswered: ({fate}) => fate !== 'answered' && fate !== 'command',
	dropped: ({trouble}) => trouble === 'drop',
	failed: ({trouble}) => trouble === 'failure',
	inferred: ({basis}) => basis === 'inferred',
};

const holds = (text: string | undefined, part: string) => searchForm(text).includes(searchForm(part));

const fields: Record<string, (value: string) => Test> = {
	fate(value) {
		const wanted = value.split(',').flatMap(word => fates.filter(fate => fate.includes(word)));
		if (wanted.length === 0) throw usageError(`"fate:" takes one of: ${fates.join(', ')}.`);
		return ({fate}) => wanted.includes(fate);
	},
	is: value => stateNamed(states, value),
	from:
		value =>
		({senderId, name}) =>
			fold(senderId).startsWith(value) || holds(name, value),
	chat:
		value =>
		({message, roomName}) =>
			holds(message.peer.id, value) || holds(roomName, value),
	channel:
		value =>
		({message}) =>
			message.channel.startsWith(value),
	account:
		value =>
		({message}) =>
			fold(message.accountId).startsWith(value),
	key:
		value =>
		({sessionKey}) =>
			fold(sessionKey) === value,
};

/** A plain word may match anything that the list shows. Message text is never searched. */
const anywhere =
	(word: string): Test =>
	({name, senderId, roomName, message, sessionKey, fate}) =>
		[name, senderId, roomName, message.peer.id, message.channel, message.accountId, sessionKey, fate].some(text =>
			holds(text, word),
		);

/** A leading `!` negates a field. */
function testOf(word: string): Test {
	const [, not, name = '', value = ''] = /^(!?)([a-z]+):(.*)$/s.exec(word) ?? [];
	requireKnownField(word, Object.keys(fields));
	const test = own(fields, name)?.(value) ?? anywhere(word);
	return not ? journey => !test(journey) : test;
}

export const journeyFilter = (query: string): Test => everyWord(query, testOf);
