export {cleanupView} from './cleanup/index.js';
export {eventsView} from './events/index.js';
export {findingsView} from './findings/index.js';
export {messagesView} from './messages/index.js';
export {routingView} from './routing/index.js';
export {sessionsView} from './sessions/index.js';
export {timelineView} from './timeline/index.js';
export {watchersView} from './watchers/index.js';
