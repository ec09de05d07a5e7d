(* What every policy's proof knows of a round: the radius, the widths and the rule. *)

Require Export Potential.

Section Round.
Context `{Assumptions}.

Definition B t := error t <= beta t.

(* The width at alpha = 1, which is what bounds the errors. *)
Definition width t a := sqrt (w 1 t a).

Lemma T_real : 1 <= T.
Proof. apply (le_INR 1), T_positive. Qed.

Lemma growth_rises s t : (s <= t)%nat -> 1 <= growth s <= growth t.
Proof.
  intros order%le_INR. pose proof ridge_positive. pose proof (pos_INR s).
  assert (0 <= arm_norm ^ 2 / ridge) by positive. unfold growth. split; nra.
Qed.

Lemma rho_large : 1 <= rho.
Proof. apply le_root. pose proof (growth_rises T T (le_n _)). lra. Qed.

Lemma L1_radius t : t upto T -> ridge * theta_norm ^ 2 <= beta t <= beta_T.
Proof.
  intro inside. pose proof ridge_positive. pose proof noise_nonnegative.
  assert (0 <= theta_norm) by (eapply Rle_trans; [apply sqrt_pos | apply theta_bounded]).
  assert (1 <= t <= T) by (split; [apply (le_INR 1) | apply le_INR]; lia).
  pose proof (growth_rises (t - 1) T ltac:(lia)).
  replace (ridge * theta_norm ^ 2) with ((0 + sqrt ridge * theta_norm) ^ 2)
    by (rewrite Rplus_0_l, Rpow_mult_distr, pow2_sqrt; lra).
  split; apply pow_incr; unfold radius; (split; [positive |]); apply Rplus_le_compat_r.
  - positive.
  - apply Rmult_le_compat_l, sqrt_le_1_alt, Rmult_le_compat_l; [positive.. |].
    rewrite !log_div, !log_square by positive.
    pose proof (log_le (growth (t - 1)) (growth T)). pose proof (log_le t T). lra.
Qed.

Lemma width_nonnegative t a : 0 <= width t a.
Proof. apply sqrt_pos. Qed.

Lemma width_squared t a : t upto T ->
  width t a ^ 2 = beta t * norm2 (V_inverse (t - 1)) (arm t a).
Proof.
  intro inside. pose proof (inverse_nonnegative t (arm t a) inside).
  unfold width, w. rewrite pow2_sqrt; [ring | unfold beta; positive].
Qed.

Lemma w_width alpha t a : t upto T -> w alpha t a = (alpha * width t a) ^ 2.
Proof. intro. rewrite Rpow_mult_distr, width_squared by auto. unfold w. ring. Qed.

(* A vector that is short in the norm of V has a small product with every arm. *)
Lemma short_vector t a e c : t upto T -> 0 <= c ->
  norm2 (V (t - 1)) e <= c ^ 2 * beta t ->
  - (c * width t a) <= dot e (arm t a) <= c * width t a.
Proof.
  intros inside ? ?. apply between_roots; [unfold width; positive |].
  rewrite Rpow_mult_distr, width_squared by auto.
  pose proof (cauchy_schwarz t e (arm t a) inside).
  pose proof (inverse_nonnegative t (arm t a) inside). nra.
Qed.

(* On B_t, no estimate is off by more than its width. *)
Lemma within_width t a : t upto T -> B t ->
  - width t a <= estimate t a - mean t a <= width t a.
Proof.
  unfold B, error. set (e := fun i => _). intros inside ?.
  assert (estimate t a = mean t a + 1 * dot e (arm t a))
    by (apply sum_linear; intros; unfold e; ring).
  pose proof (short_vector t a e 1 inside). lra.
Qed.

(* An arm with a large mean cannot be narrow. *)
Lemma mean_in_widths t a : t upto T -> - (rho * width t a) <= mean t a <= rho * width t a.
Proof.
  intro inside. pose proof rho_large. apply short_vector; [auto | lra |].
  eapply Rle_trans; [apply theta_in_V; lia |].
  pose proof (growth_rises (t - 1) T ltac:(lia)). pose proof ridge_positive.
  unfold rho. rewrite pow2_sqrt, Rmult_comm by lra.
  apply Rmult_le_compat; try positive. now apply L1_radius.
Qed.

Lemma gap_range t : t upto T -> 0 <= gap t <= 1.
Proof.
  intro inside. split; [| now apply gaps_bounded].
  pose proof (proj2 (best_is_best t inside) _ (pulled_is_arm t inside)). unfold gap. lra.
Qed.

(* The potential lemma, for the pulled arms' squared widths. *)
Lemma widths_total k : 0 <= k ->
  sum T (fun t => Rmin 1 (k * width t (pulled t) ^ 2)) <= (k * beta_T + 1) * G_T.
Proof.
  intro. assert (0 <= k * beta_T) by (unfold beta_T; positive).
  eapply Rle_trans; [| apply Rmult_le_compat_l, EP_lemma; lra].
  rewrite <- sum_scale. apply sum_le. intros t inside.
  assert (0 <= u t) by now apply inverse_nonnegative.
  eapply Rle_trans; [| now apply EP_log]. apply Rle_min_compat_l.
  rewrite width_squared, Rmult_assoc by auto.
  apply Rmult_le_compat_l, Rmult_le_compat_r, L1_radius; auto.
Qed.

(** The rule *)

Lemma at_most_trans p q r : at_most p q -> at_most q r -> at_most p r.
Proof. destruct p, q, r; simpl; lra. Qed.

Lemma minimum_spec p q :
  at_most (minimum p q) p /\ at_most (minimum p q) q /\ (minimum p q = p \/ minimum p q = q).
Proof.
  destruct p, q; simpl; try apply Rmin_case_strong; repeat split; auto; lra.
Qed.

Lemma plain_finite g v : 0 < v -> plain_index g v = Finite (g ^ 2 / v - ln v).
Proof. intro. unfold plain_index. destruct Req_EM_T; [lra | auto]. Qed.

Lemma plain_bounded g v c : 0 <= v ->
  at_most (plain_index g v) (Finite c) -> 0 < v /\ g ^ 2 / v - ln v <= c.
Proof. unfold plain_index. destruct Req_EM_T; cbn [at_most]; lra. Qed.

(* The pulled arm's index I is under every plain index and under the cap.
   It is the arm's own plain index, unless the arm leads and I is the cap. *)
Lemma M_lowest t value v cap : pulls_lowest t value v cap ->
  exists leader I, highest t value leader /\
    let plain a := plain_index (value leader - value a) (v a) in
    let limit := cap (fun a => value leader - value a) in
    (forall a, a upto arms t -> at_most I (plain a)) /\ at_most I limit /\
    (I = plain (pulled t) \/ pulled t = leader /\ I = limit).
Proof.
  intros (leader & leads & lowest).
  exists leader, (imed_index value v cap leader (pulled t)).
  split; [auto | repeat split].
  - intros a ?. eapply at_most_trans; [now apply (lowest a) |]. unfold imed_index.
    destruct (a =? leader); [apply minimum_spec |]. destruct plain_index; simpl; lra.
  - eapply at_most_trans; [apply (lowest leader), leads |].
    unfold imed_index. rewrite Nat.eqb_refl. apply minimum_spec.
  - unfold imed_index. destruct (Nat.eqb_spec (pulled t) leader); [| auto].
    edestruct minimum_spec as (_ & _ & [own | capped]); [left; exact own | auto].
Qed.

End Round.
