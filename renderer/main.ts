import { createPinia } from 'pinia';
import { createApp } from 'vue';
import App from './shell/AppWindow.vue';
import { usePrompts } from './state/prompts';
import { start } from './state/start';
import './styles/theme.css';

const app = createApp(App).use(createPinia());

// An action just throws what stopped it, and the user is told here.
const { complain } = usePrompts();
app.config.errorHandler = complain;
addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  complain(event.reason);
});

app.mount('#app');
void start();
