function person(id, name) {
	const from = {id, is_bot: false, first_name: name};
	return {
		id: String(id),
		route: ['--peer', `direct:${id}`],
		message: {from, chat: {id, type: 'private', first_name: name}},
	};
}

export const ada = person(410_000_101, 'Ada');
export const ben = person(410_000_102, 'Ben');
export const cleo = person(410_000_103, 'Cleo');

export const group = {
	route: ['--peer', 'group:-1001000000001'],
	message: {from: ada.message.from, chat: {id: -1_001_000_000_001, type: 'supergroup', title: 'Garden'}},
};

export const topic = {
	route: ['--peer', 'group:-1001000000002', '--thread', '42'],
	message: {
		from: ben.message.from,
		chat: {id: -1_001_000_000_002, type: 'supergroup', title: 'Workshop', is_forum: true},
		message_thread_id: 42,
		is_topic_message: true,
	},
};

export const mainKey = 'agent:main:main';
export const ownKey = ({id}) => `agent:main:telegram:direct:${id}`;
