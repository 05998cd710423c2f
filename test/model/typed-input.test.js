import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {filterSessions} from '../../source/analysis/filter.js';
import {filterWords} from '../../source/analysis/stream.js';
import {mistypedField} from '../../source/util/filter-words.js';
import {applyEdits, parseAssignment, valueAt} from '../../source/config/edits.js';
import {Failure} from '../../source/util/failure.js';
import {parseMoment} from '../../source/util/moment.js';
import {day, hour, latestDate, minute} from '../../source/util/units.js';
import {now, State} from '../support/state.js';

const today = Date.UTC(2026, 11, 31, 12);
const june = Date.UTC(2027, 5, 1);
const read = (text, zone = 'UTC') => parseMoment(text)(today, zone);

/** Text made of a grammar's own pieces, which reaches far more of a parser than random characters do. */
const soup = (...pieces) =>
	fc
		.array(fc.oneof(fc.constantFrom(...pieces), fc.nat(9999).map(String), fc.string({maxLength: 2})), {maxLength: 7})
		.map(parts => parts.join(''));

function orRefusal(parse) {
	try {
		return parse();
	} catch (error) {
		expect(error).toBeInstanceOf(Failure);
		return undefined;
	}
}

describe('times', () => {
	test.each([
		['2027', Date.UTC(2027, 0)],
		['2027-06', june],
		['20270601', june],
		['2027/6/1', june],
		['202706011430', june + 14.5 * hour],
		['20270601T143000Z', june + 14.5 * hour],
		['2027-06-01 9:05 UTC', june + 9 * hour + 5 * minute],
		['2027-06-01T02:00:00,5+02', june + 500],
		[String(june / 1000), june],
		[`${june / 1000}.250000000`, june + 250],
		[String(june), june],
		['9:05', today - 3 * hour + 5 * minute],
		['+6m', today + 6 * minute],
		['+1H30M', today + 90 * minute],
		['-2w', today - 14 * day],
	])('%s is read as people mean it', (text, at) => {
		expect(read(text)).toBe(at);
	});

	test.each(['+6M', '+1y', '0', '1402', '270601', '2027060112', '20271301', '01/02/2027', '25:00', '1811808000000000'])(
		'%s is refused',
		text => {
			expect(() => read(text)).toThrow(/is not a time/);
		},
	);

	test('every usual spelling of an instant gives that instant', () => {
		const instants = fc.integer({min: 1_600_000_000, max: 1_999_999_999}).map(seconds => seconds * 1000);
		fc.assert(
			fc.property(instants, at => {
				const iso = new Date(at).toISOString();
				const inTokyo = new Date(at + 9 * hour).toISOString().slice(0, 19);
				const spellings = [iso, String(at), String(at / 1000), iso.replaceAll(/[-:]|\.000/g, ''), `${inTokyo}+09:00`];
				for (const text of spellings) expect(read(text, 'America/Lima')).toBe(at);
				expect(read(inTokyo.replace('T', ' '), 'Asia/Tokyo')).toBe(at);
			}),
		);
	});

	test('bare digits are refused, or mean a time in this century or later', () => {
		fc.assert(
			fc.property(
				fc.stringMatching(/^\d{1,20}$/),
				text => (orRefusal(() => read(text)) ?? Infinity) >= Date.UTC(2000, 0),
			),
			{numRuns: 3000},
		);
	});

	test('any text is refused or gives a whole time in range', () => {
		const text = soup('2027', '-', '06', '31', 'T', ':', '24', '.', 'Z', '+', 'd', 'M', 'w', ' ', '/');
		fc.assert(
			fc.property(text, typed => {
				const at = orRefusal(() => read(typed)) ?? 0;
				return Number.isInteger(at) && at >= 0 && at <= latestDate + 366 * day;
			}),
			{numRuns: 3000},
		);
	});
});

describe('filters', () => {
	const sessions = {
		'agent:main:irc:direct:ann': {lastInteractionAt: now - hour, pinnedAt: 1},
		'agent:main:irc:group:#ops': {lastInteractionAt: now - 20 * day, status: 'failed'},
		'agent:main:cron:job': {},
	};
	const query = soup(
		'is:',
		'kind:',
		'channel:',
		'idle',
		'updated',
		'>',
		'<',
		'!',
		'd',
		'M',
		'w',
		' ',
		'pinned',
		'irc',
		'(',
		'\\',
		'İ',
	);

	test('a capital M is no minute, and weeks work', () => {
		const snapshot = new State({sessions}).read();
		const filter = text => filterSessions(snapshot.sessions, text, {snapshot, now});
		expect(filter('idle>6M').error).toContain('a duration');
		expect(filter('IDLE>2w').sessions).toMatchObject([{key: 'agent:main:irc:group:#ops'}]);
	});

	test('any query keeps some of the sessions in their order, and a field and its opposite split them', () => {
		const snapshot = new State({sessions}).read();
		const all = snapshot.sessions;
		fc.assert(
			fc.property(query, text => {
				const {sessions: kept, error} = filterSessions(all, text, {snapshot, now});
				expect(kept).toEqual(all.filter(session => kept.includes(session)));
				if (!text.split(/\s+/).some(word => mistypedField(word.toLowerCase(), ['session', 'kind', 'actor'])))
					expect(filterWords(text).every(word => word.text)).toBe(true);
				if (error || !/^(is:|kind:|channel:|idle[<>]|updated[<>])\S*$/.test(text)) return;
				const others = filterSessions(all, `!${text}`, {snapshot, now}).sessions;
				expect(others).toEqual(all.filter(session => !kept.includes(session)));
			}),
			{numRuns: 2000},
		);
	});
});

describe('what-ifs', () => {
	test.each(['a..b=1', 'a[=1', 'a[x]=1', 'a]=1', '.a=1', 'a.=1', 'a b=1', '=1', 'a'])('%s is refused', text => {
		expect(() => parseAssignment(text)).toThrow(/PATH=VALUE/);
	});

	test('spaces around the sign do not count', () => {
		expect(parseAssignment(' session.dmScope = per-peer ')).toEqual({path: ['session', 'dmScope'], value: 'per-peer'});
	});

	test('any keys can be named, and the value lands at exactly that place', () => {
		const key = fc.oneof(
			fc.constantFrom('__proto__', 'length', 'a.b', 'a=b', '[0]'),
			fc.stringMatching(/^[^"\d][^"]{0,5}$/),
		);
		const tree = fc.constantFrom({}, {length: []}, {'a.b': 'text'}, {'[0]': [1]});
		fc.assert(
			fc.property(fc.array(key, {minLength: 1, maxLength: 4}), fc.integer(), tree, (path, value, before) => {
				const edit = parseAssignment(`${path.map(name => `["${name}"]`).join('')}=${value}`);
				expect(edit).toEqual({path, value});
				expect(valueAt(applyEdits(before, [edit]), path)).toBe(value);
				expect(Object.keys(Object.prototype)).toEqual([]);
			}),
			{numRuns: 500},
		);
	});

	test('any text is refused, or is an edit that is refused or takes effect', () => {
		const text = soup('bindings', 'session', '.', '[', ']', '"', "'", '=', '0', '{', '}', ' ').map(
			typed => `${typed}=1`,
		);
		fc.assert(
			fc.property(text, typed => {
				const edit = orRefusal(() => parseAssignment(typed));
				const edited = edit && orRefusal(() => applyEdits({bindings: [{}], session: []}, [edit]));
				if (edited) expect(valueAt(edited, edit.path)).toEqual(edit.value);
			}),
			{numRuns: 3000},
		);
	});
});
