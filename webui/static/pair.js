import { one } from "./dom.js";
import { post } from "./send.js";

const form = one("#pair");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { error } = await post("/api/pair", { secret: form.secret.value }, 1);
  if (error) one(".problem", form).textContent = error.message;
  else location.replace(location.pathname);
});
