/** What each list's filter takes, for the help on screen and for a command's. */
export const filterHelp = {
	sessions: [
		'A word matches a name, a sender, the key, the peer id or the session id.',
		'from:NAME channel:telegram kind:group account:work status:failed',
		'is:stale is:running is:failed is:pinned is:archived',
		'idle>7d started<1h updated>30d ctx>80% tokens>50k cost>1',
		'A leading ! negates a field.',
	],
	messages: [
		'A word matches a name, an id or a fate.',
		'from:NAME chat:ID fate:pairing channel:slack account:work key:KEY',
		'is:unanswered is:dropped is:failed is:inferred',
	],
	runs: [
		'A word matches a name, a key, a state or an error.',
		'is:failed is:running kind:child kind:cron kind:session',
	],
	events: ['session:TEXT kind:TEXT actor:TEXT, or a word for any of the three.'],
};
