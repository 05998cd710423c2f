// Usage: node busy-writer.js FILE delete|wal-briefly PAUSE
// Rewrites every row in each commit, so that a reading which mixes two commits shows it. It ends when stdin does.
import Database from 'better-sqlite3';

const [file, mode, pause] = process.argv.slice(2);
const held = mode === 'delete' ? new Database(file, {timeout: 0}) : undefined;
held?.pragma('journal_mode = delete');
const tally = {commits: 0, blocked: 0};

function commit() {
	const database = held ?? new Database(file);
	const generation = tally.commits + 1;
	try {
		database.exec(`BEGIN; UPDATE session_nodes SET rowid = rowid + 100000,
			entry_json = json_set(entry_json, '$.label', '${generation % 10}', '$.skillsSnapshot', zeroblob(0) || printf('%.${(generation % 4) * 300 + 1}c', 'x')); COMMIT`);
		tally.commits++;
	} catch {
		if (database.inTransaction) database.exec('ROLLBACK');
		tally.blocked++;
	}
	if (!held) database.close();
}

commit();
console.log('ready');
const timer = setInterval(commit, Number(pause));
process.stdin.resume().on('end', () => {
	clearInterval(timer);
	held?.close();
	console.log(JSON.stringify(tally));
});
