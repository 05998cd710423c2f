import {count} from '../../util/values.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

export function recoveryGaveUp({snapshot}: Facts): Diagnosis[] {
	const refusing = snapshot.sessions.filter(row => row.trouble?.recoveryGaveUp && row.archivedAt === undefined);
	return ifAny(refusing, first => ({
		cause: 'tombstone',
		severity: 'warning',
		title: `${count(refusing.length, 'session refuses', 'sessions refuse')} new work, since restart recovery gave up`,
		basis: 'observed',
		keys: refusing.map(row => row.key),
		evidence: listed(
			refusing,
			row => `${row.key}: ${row.trouble?.recoveryGaveUp ?? ''} (mainRestartRecovery.tombstone)`,
		),
		fix: {
			summary: first.modelSelectionLocked
				? 'Its model is locked, so open it in WebChat and resume it in a new session.'
				: 'Send /new or /reset in its chat, which replaces it. The transcript is kept.',
		},
		lead: {to: 'session', key: first.key},
	}));
}
